/** Run as a process of its own, this prints the CPU seconds of its first solve, and of one when all is compiled. */
import { optimalPlan } from "../../agents/optimal/optimal-plan.ts";
import { builtInCourse } from "../../env/course/built-in.ts";
import { cpuSeconds, median } from "./measure.ts";

export interface SolveTimes {
  cold: number;
  warm: number;
}

const course = builtInCourse("rolling-12km");
const [cold, ...later] = Array.from({ length: 6 }, () => cpuSeconds(() => optimalPlan(course)));
console.log(JSON.stringify({ cold, warm: median(later) } satisfies SolveTimes));
