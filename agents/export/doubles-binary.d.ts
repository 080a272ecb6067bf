/** assembly/doubles.ts, compiled. The build writes this module. */
export const KERNELS: Uint8Array<ArrayBuffer>;
