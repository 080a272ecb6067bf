/** Finds the native kernels, which the build makes only where it can, and hands them to this thread's networks. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { type Accelerator, useAccelerator } from "../../agents/networks/machine.ts";
import { unknownName } from "../../env/core/validate.ts";
import { sha256 } from "../store/files.ts";

/** The name holds the platform, since a package may be built on one and installed on another. */
export const ADDON_FILE = fileURLToPath(
  new URL(`../../agents/networks/kernels-${process.platform}-${process.arch}.node`, import.meta.url),
);
export const ADDON_HASH_FILE = `${ADDON_FILE}.sha256`;
/** The addon's widths that each value of DERNY_KERNELS allows, the widest first. */
const CHOICES: Record<string, string[]> = { auto: ["avx512", "avx2"], avx2: ["avx2"], wasm: [] };

type NativeKernel = (memory: Float64Array) => void;
/** Has the widths that this processor has. */
type Addon = Record<string, Record<"multiply" | "adam", NativeKernel>>;

function loadAddon(): Addon {
  try {
    // Loading a file that was cut short kills the process with SIGBUS, which nothing can catch.
    if (sha256(readFileSync(ADDON_FILE)) !== readFileSync(ADDON_HASH_FILE, "utf8")) return {};
    return createRequire(import.meta.url)(ADDON_FILE);
  } catch {
    // It was not built, or this system cannot load it. WebAssembly gives the same results.
    return {};
  }
}

const acceleratorOf =
  ({ multiply, adam }: Addon[string]): Accelerator =>
  (buffer) => {
    // The addon reads its arguments from the start of the memory, which the kernels leave free.
    const memory = new Float64Array(buffer);
    const through =
      (kernel: NativeKernel) =>
      (...args: number[]): number => {
        for (let i = 0; i < args.length; i++) memory[i] = args[i];
        kernel(memory);
        return 0;
      };
    return { multiply: through(multiply), adam: through(adam) };
  };

let loaded: Addon | undefined;

/** Uses in this thread the widest kernels that the processor has and DERNY_KERNELS allows. Gives their name. */
export function chooseKernels(): string {
  const choice = process.env.DERNY_KERNELS || "auto";
  if (!Object.hasOwn(CHOICES, choice)) throw unknownName("value of DERNY_KERNELS", choice, Object.keys(CHOICES));
  if (choice !== "wasm") loaded ??= loadAddon();
  const addon = loaded ?? {};
  const name = CHOICES[choice].find((width) => width in addon);
  useAccelerator(name ? acceleratorOf(addon[name]) : undefined);
  return name ?? "wasm";
}
