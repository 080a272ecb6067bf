/**
 * The kernels in assembly/ and the memory that they work on. Growing that memory would break every view of it, so its
 * users first plan all their addresses in a `Layout`, and then open a `Machine` of that size.
 */

/** Arguments are addresses in bytes, counts and plain numbers. assembly/ says what each kernel takes. */
type Kernel = (...args: number[]) => number;
type NetworkKernel = "multiply" | "transpose" | "gather" | "sumOfSquares" | "adam";
type PpoKernel = "drawSoftmax" | "drawGaussian" | "gaussianGradient" | "softmaxGradient" | "valueGradient";
type DqnKernel = "sumReturns" | "addNextValues" | "huberGradient";
export type Kernels = Record<NetworkKernel | PpoKernel | DqnKernel, Kernel>;

type WideKernels = Pick<Kernels, "multiply" | "adam">;

/** Faster kernels for the same memory, which give the same bits. A host that can load native code may supply them. */
export type Accelerator = (memory: ArrayBuffer) => WideKernels | undefined;

export interface Machine {
  buffer: ArrayBuffer;
  kernels: Kernels;
  /** The accelerator's kernels, if there is one. A call to one of those costs as much as a small product. */
  accelerated: WideKernels;
  /** Hands the memory back for the next machine. Nothing may use it afterwards. */
  close(): void;
}

export interface Layout {
  end: number;
  /** Reserves bytes, and gives their address. */
  take(bytes: number): number;
}

export const [FLOAT, DOUBLE] = [4, 8];
const PAGE_BYTES = 65_536;
const CACHE_LINE_BYTES = 64;
/** The first kilobyte is free for an accelerator's arguments. The kernels' own constants follow, up to here. */
const FIRST_ADDRESS = 4096;
/** Kernels work on whole vectors, and so may run this far past the end of an array. */
const OVERRUN_BYTES = 128;

export function createLayout(): Layout {
  return {
    end: FIRST_ADDRESS,
    take(bytes) {
      const start = this.end;
      this.end += CACHE_LINE_BYTES * Math.ceil((bytes + OVERRUN_BYTES) / CACHE_LINE_BYTES);
      return start;
    },
  };
}

let accelerator: Accelerator | undefined;

/** Sets the accelerator for the machines that this thread opens from now on. */
export function useAccelerator(next: Accelerator): void {
  accelerator = next;
}

interface Instance {
  memory: WebAssembly.Memory;
  kernels: Kernels;
}

/** Each memory reserves gigabytes of addresses until it is collected, so closed ones are used again. */
const idle: Instance[] = [];
const owned = new WeakMap<object, Instance>();

/**
 * Opens a machine whose memory is all zeros. If `kept` is given, the memory belongs to `kept.owner` for as long as that
 * lives, and the addresses below `kept.end` still hold what the owner's last machine left there.
 */
export type OpenMachine = (layout: Layout, kept?: { owner: object; end: number }) => Machine;

let compiled: Promise<WebAssembly.Module> | undefined;

export async function loadKernels(): Promise<OpenMachine> {
  // Only the build has this module, and only training needs it.
  compiled ??= import("./kernels-binary.js").then(({ KERNELS }) => WebAssembly.compile(KERNELS));
  const module = await compiled;
  // Once any memory has grown, V8 checks at each use of each typed array whether it was cut loose from its buffer.
  const instantiate = (bytes: number): Instance => {
    const memory = new WebAssembly.Memory({ initial: Math.ceil(bytes / PAGE_BYTES) });
    return { memory, kernels: { ...new WebAssembly.Instance(module, { env: { memory } }).exports } as Kernels };
  };
  return ({ end }, kept) => {
    const instance = (kept ? owned.get(kept.owner) : idle.pop()) ?? instantiate(end);
    if (kept) owned.set(kept.owner, instance);
    const { memory, kernels } = instance;
    const missingBytes = end - memory.buffer.byteLength;
    if (missingBytes > 0) memory.grow(Math.ceil(missingBytes / PAGE_BYTES));
    new Uint8Array(memory.buffer).fill(0, kept?.end ?? FIRST_ADDRESS, end);
    let isOpen = true;
    return {
      buffer: memory.buffer,
      kernels,
      accelerated: accelerator?.(memory.buffer) ?? kernels,
      close() {
        if (isOpen && !kept) idle.push(instance);
        isOpen = false;
      },
    };
  };
}
