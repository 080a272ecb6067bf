/** `derny/cma-es`: the general minimiser, with nothing of bicycles. It also loads in a browser. */
export * from "../agents/cma-es/index.ts";
export { InputError } from "../env/core/errors.ts";
