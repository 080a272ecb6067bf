import type { Backend } from "./network.ts";

const LOADERS = {
  simd: async () => (await import("./simd.ts")).loadSimd(),
} satisfies Record<string, () => Promise<Backend>>;

export type BackendName = keyof typeof LOADERS;
export const BACKENDS = Object.keys(LOADERS) as BackendName[];

/** The named back end or an error; never another one in its place. */
export const loadBackend = (name: BackendName): Promise<Backend> => LOADERS[name]();
