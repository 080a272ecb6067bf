import { existsSync } from "node:fs";
import { join } from "node:path";
import { optimalPlan } from "../../agents/optimal/optimal-plan.ts";
import { builtInCourse } from "../../env/course/built-in.ts";
import { type Course, courseLength } from "../../env/course/course.ts";
import { generateCourse } from "../../env/course/generate.ts";
import { elevationAt, profileOf } from "../../env/course/profile.ts";
import { ridePlan } from "../../env/pacing/limits.ts";
import { DEFAULT_BLOCKS, equalEdges } from "../../env/pacing/plan.ts";
import { DEFAULT_RIDER } from "../../env/pacing/rider.ts";
import { runSpec } from "../../experiments/runner/run.ts";
import type { RideTest } from "../../experiments/store/records.ts";
import { type Finding, inScratchFolder, median, runPeer, SHARED, timeCommand } from "./measure.ts";

const ETAPE = join(SHARED, "cases/real/etape_du_tour_2025.gpx");

function secondsToSolve(course: Course, blocks = DEFAULT_BLOCKS): number {
  const startedMs = performance.now();
  optimalPlan(course, DEFAULT_RIDER, equalEdges(courseLength(course), blocks));
  return (performance.now() - startedMs) / 1000;
}

function ipoptJob(course: Course, cellM: number): string {
  const launch = [0, 0.5, 1, 2, 4, 7, 11, 16, 20];
  const cells = equalEdges(courseLength(course), courseLength(course) / cellM);
  const distance = [...launch, ...cells.filter((metres) => metres > 20)];
  const heights = distance.map((metres) => elevationAt(profileOf(course), metres));
  const slope = distance.slice(1).map((end, i) => (heights[i + 1] - heights[i]) / (end - distance[i]));
  return JSON.stringify({ distance, slope, blocks: DEFAULT_BLOCKS, reserve: 0, rider: DEFAULT_RIDER });
}

/** Our cells are 10 m. IPOPT gets those, and also coarser ones. Our cold time includes compiling the solver. */
function againstIpopt(): Finding[] {
  const course = builtInCourse("rolling-12km");
  const first = secondsToSolve(course);
  const later = median([0, 1, 2, 3, 4].map(() => secondsToSolve(course)));
  const ours = `${first.toFixed(2)} s cold, ${later.toFixed(2)} s warm`;
  return [10, 25].map((cellM) => {
    const peer = runPeer<{ seconds: number }>(join(SHARED, "peers/ipopt_pacing.py"), [], ipoptJob(course, cellM));
    const finding = { what: `solve and repair rolling-12km, against IPOPT on ${cellM} m cells`, target: "no slower" };
    if (typeof peer === "string") return { ...finding, measured: `${ours}; ${peer}` };
    const measured = `${ours}; IPOPT ${peer.seconds.toFixed(2)} s: ${(peer.seconds / first).toFixed(1)}× cold`;
    return { ...finding, measured, met: first <= peer.seconds };
  });
}

function growth(): Finding {
  const [short, long] = [25, 200].map((km) => secondsToSolve(generateCourse(2, { lengthM: 1000 * km }), 8 * km) / km);
  const measured = `${(1000 * short).toFixed(1)} and ${(1000 * long).toFixed(1)} ms/km: ${(long / short).toFixed(1)}×`;
  return { what: "time a kilometre, 200 km against 25 km", measured, target: "2× at most", met: long <= 2 * short };
}

async function etape(): Promise<Finding> {
  const finding = { what: "pace the Étape, optimal, realistic, 1,000 blocks", target: "10 s" };
  if (!existsSync(ETAPE)) return { ...finding, measured: `skipped: no ${ETAPE}` };
  const { seconds, megabytes } = await timeCommand([
    "pace",
    ETAPE,
    "--method",
    "optimal",
    "--realistic",
    "--blocks",
    "1000",
  ]);
  return { ...finding, measured: `${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB`, met: seconds <= 10 };
}

async function againstCmaEs(): Promise<Finding> {
  const courses = Array.from({ length: 20 }, (_, seed) => generateCourse(seed));
  const spec = {
    name: "cross-check",
    environment: { id: "Pacing-v1" },
    agent: { type: "cma-es" },
    budget: { steps: 48_000 },
    grid: { "environment.course": courses },
  };
  const { result } = await inScratchFolder((out) => runSpec(spec, { out }));
  const gaps = courses.map((course, i) => {
    const { time } = ridePlan(course, DEFAULT_RIDER, optimalPlan(course, DEFAULT_RIDER));
    return 100 * (time / ((result.trials[i].test as RideTest).time as number) - 1);
  });
  const measured = `from ${Math.min(...gaps).toFixed(3)}% to ${Math.max(...gaps).toFixed(3)}%`;
  return {
    what: "time over that of CMA-ES, 20 generated courses",
    measured,
    target: "0.02%",
    met: Math.max(...gaps) <= 0.02,
  };
}

export async function optimal(): Promise<Finding[]> {
  return [...againstIpopt(), growth(), await etape(), await againstCmaEs()];
}
