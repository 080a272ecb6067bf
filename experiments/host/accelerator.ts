/** Hands the widest native kernels that it can to this thread's networks. Without any, WebAssembly gives the same bits. */
import { useAccelerator } from "../../agents/networks/machine.ts";
import { unknownName } from "../../env/core/validate.ts";
import { unlessItFails } from "../store/files.ts";
import { type Addon, compileAddon, loadAddon } from "./addon.ts";

/** The addon's widths that each value of DERNY_KERNELS allows, the widest first. */
const CHOICES: Record<string, string[]> = { auto: ["avx512", "avx2"], avx2: ["avx2"], wasm: [] };

function kernelsOn(buffer: ArrayBufferLike, { multiply, adam }: Addon[string]) {
  // The addon reads its arguments from the start of the memory, which the kernels leave free.
  const memory = new Float64Array(buffer);
  const through =
    (kernel: typeof multiply) =>
    (...args: number[]): number => {
      for (let i = 0; i < args.length; i++) memory[i] = args[i];
      kernel(memory);
      return 0;
    };
  return { multiply: through(multiply), adam: through(adam) };
}

let addon: Addon | undefined;

/**
 * Lets this thread's networks use the widest kernels that the processor has and DERNY_KERNELS allows. Nothing is
 * compiled or loaded until a network opens. Gives a function that names the kernels in use so far.
 */
export function chooseKernels(): () => string {
  const choice = process.env.DERNY_KERNELS || "auto";
  if (!Object.hasOwn(CHOICES, choice)) throw unknownName("value of DERNY_KERNELS", choice, Object.keys(CHOICES));
  const widest = () => CHOICES[choice].find((width) => addon?.[width]);
  useAccelerator((buffer) => {
    if (choice === "wasm") return undefined;
    addon ??= unlessItFails(() => loadAddon() ?? (compileAddon() ? undefined : loadAddon())) ?? {};
    const width = widest();
    return width ? kernelsOn(buffer, addon[width]) : undefined;
  });
  return () => widest() ?? "wasm";
}
