/** How near training comes to the processor's limit, and where its time goes. */
import { spawnSync } from "node:child_process";
import { Session } from "node:inspector/promises";
import { join } from "node:path";
import { inScratchFolder } from "./measure.ts";

const VECTORS: Record<string, string[]> = {
  wasm: ["-DLANES=4"],
  avx2: ["-DLANES=8", "-mavx2"],
  avx512: ["-DLANES=16", "-mavx512f"],
};

/** One core's best rate of floating-point operations with the vectors that `kernels` use, if there is a C compiler. */
export function peakFlops(kernels: string): Promise<number | undefined> {
  return inScratchFolder((dir) => {
    const program = join(dir, "peak");
    const vectors = VECTORS[kernels];
    const args = ["-O2", "-ffp-contract=off", ...vectors, "scripts/bench/peak_flops.c", "-o", program];
    if (spawnSync(process.env.CC || "cc", args).status !== 0) return undefined;
    return Math.max(...Array.from({ length: 5 }, () => Number(spawnSync(program, { encoding: "utf8" }).stdout)));
  });
}

/** The operations in a network's products for one row, with no zero skipped. Its inputs need no errors. */
export function flopsOf(sizes: number[]): { forward: number; backward: number } {
  const layers = sizes.slice(1).map((outputs, i) => 2 * sizes[i] * outputs);
  const forward = layers.reduce((total, flops) => total + flops);
  return { forward, backward: 2 * forward - layers[0] };
}

const PARTS: [string, RegExp][] = [
  ["native kernels", /\/accelerator\.js$/],
  ["WebAssembly", /^wasm:/],
  ["learner's JavaScript", /\/dist\/agents\//],
  ["simulator and streams", /\/dist\/env\//],
];

/** Samples the stack during `work`, and gives each part's share of the time. */
export async function timeShares(work: () => Promise<unknown>): Promise<string> {
  const session = new Session();
  session.connect();
  await session.post("Profiler.enable");
  await session.post("Profiler.start");
  await work();
  const { nodes } = (await session.post("Profiler.stop")).profile;
  session.disconnect();

  const byId = new Map(nodes.map((node) => [node.id, node]));
  const hits = new Map<string, number>();
  // Built-in and native functions have no file, so they count towards their callers.
  function visit({ callFrame, hitCount = 0, children = [] }: (typeof nodes)[number], callerPart: string): void {
    const part = PARTS.find(([, pattern]) => pattern.test(callFrame.url))?.[0] ?? callerPart;
    hits.set(part, (hits.get(part) ?? 0) + hitCount);
    for (const id of children) visit(byId.get(id) as (typeof nodes)[number], part);
  }
  visit(nodes[0], "other");
  const total = [...hits.values()].reduce((sum, count) => sum + count);
  const shares = [...hits].sort(([, a], [, b]) => b - a);
  return shares.map(([part, count]) => `${part} ${((100 * count) / total).toFixed(0)}%`).join(", ");
}
