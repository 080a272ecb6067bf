/** Run as a process of its own, this prints the CPU seconds of its first solve, and of one when all is compiled. */
import { optimalPlan } from "../../agents/optimal/optimal-plan.ts";
import { builtInCourse } from "../../env/course/built-in.ts";
import { cpuSeconds, median } from "./measure.ts";

export interface SolveTimes {
  cold: number;
  warm: number;
  /** The first solve by the clock. With a free core, V8 compiles beside it. */
  coldByClock: number;
}

const course = builtInCourse("rolling-12km");
const solveOnce = (): number => cpuSeconds(() => optimalPlan(course));
const startedMs = performance.now();
const cold = solveOnce();
const coldByClock = (performance.now() - startedMs) / 1000;
const warm = median(Array.from({ length: 5 }, solveOnce));
console.log(JSON.stringify({ cold, warm, coldByClock } satisfies SolveTimes));
