/** `derny/env`: the environments, with spaces, wrappers, the checker and batches. It also loads in a browser. */
export { z } from "zod";
export { InputError } from "../env/core/errors.ts";
export * from "../env/index.ts";
