import { InputError, messageOf } from "../../env/core/errors.ts";
import type { Backend } from "./network.ts";

/** An optional peer. In a variable, so that neither the compiler nor a bundler looks for it. */
const TFJS_NODE: string = "@tensorflow/tfjs-node";

const LOADERS = {
  simd: async () => (await import("./simd.ts")).loadSimd(),
  async "tfjs-wasm"() {
    await import("@tensorflow/tfjs-backend-wasm");
    return (await import("./tfjs.ts")).loadTfjs("wasm");
  },
  async "tfjs-node"() {
    try {
      await import(TFJS_NODE);
      return await (await import("./tfjs.ts")).loadTfjs("tensorflow");
    } catch (error) {
      throw new InputError(
        `the back end "tfjs-node" cannot start. Install it beside derny with "npm install ${TFJS_NODE}" and use ` +
          `Node 20, or choose "simd" or "tfjs-wasm". The cause: ${messageOf(error).split("\n")[0]}`,
      );
    }
  },
} satisfies Record<string, () => Promise<Backend>>;

export type BackendName = keyof typeof LOADERS;
export const BACKENDS = Object.keys(LOADERS) as BackendName[];

/** The named back end or an error; never another one in its place. */
export const loadBackend = (name: BackendName): Promise<Backend> => LOADERS[name]();
