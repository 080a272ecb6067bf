import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { optimalPlan } from "../../agents/optimal/optimal-plan.ts";
import { percent } from "../../env/core/format.ts";
import { builtInCourse } from "../../env/course/built-in.ts";
import { type Course, courseLength } from "../../env/course/course.ts";
import { generateCourse } from "../../env/course/generate.ts";
import { elevationAt, profileOf } from "../../env/course/profile.ts";
import { ridePlan } from "../../env/pacing/limits.ts";
import { DEFAULT_BLOCKS, equalEdges } from "../../env/pacing/plan.ts";
import { DEFAULT_RIDER } from "../../env/pacing/rider.ts";
import { runSpec } from "../../experiments/run/run.ts";
import type { RideTest } from "../../experiments/store/records.ts";
import type { SolveTimes } from "./cold-solve.ts";
import { againstBaseline, type Finding, inScratchFolder, median, runPeer, SHARED, timeCommand } from "./measure.ts";

const ETAPE = join(SHARED, "cases/real/etape_du_tour_2025.gpx");

function secondsToSolve(course: Course, blocks: number): number {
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

const REPEATS = 5;
const IPOPT_ROWS = [
  { cellM: 10, leastRatio: 2 },
  { cellM: 25, leastRatio: 1 },
];

/** Our cells are 10 m. IPOPT gets those, and also coarser ones. Each side has a new process for each repeat. */
function againstIpopt(): Finding[] {
  const course = builtInCourse("rolling-12km");
  const runs = Array.from({ length: REPEATS }, () => ({
    ours: JSON.parse(
      execFileSync(process.execPath, ["dist/scripts/bench/cold-solve.js"], { encoding: "utf8" }),
    ) as SolveTimes,
    peers: IPOPT_ROWS.map(({ cellM }) =>
      runPeer<{ seconds: number }>("scripts/bench/ipopt_pacing.py", [], ipoptJob(course, cellM)),
    ),
  }));
  const cold = median(runs.map(({ ours }) => ours.cold));
  const warm = median(runs.map(({ ours }) => ours.warm));
  const byClock = median(runs.map(({ ours }) => ours.coldByClock));
  const ours = `${cold.toFixed(2)} s cold (V8 warming up: ${percent(1 - warm / cold, 0)}), ${warm.toFixed(2)} s warm`;
  return IPOPT_ROWS.map(({ cellM, leastRatio }, row) => {
    const finding = {
      what: `solve and repair rolling-12km, against IPOPT on ${cellM} m cells`,
      target: `${leastRatio}× cold`,
    };
    const peers = runs.map(({ peers }) => peers[row]);
    if (!peers.every((peer) => typeof peer !== "string")) {
      return { ...finding, measured: `${ours}; ${peers.find((peer) => typeof peer === "string")}` };
    }
    const seconds = median(peers.map((peer) => peer.seconds));
    const measured = `${ours}; IPOPT ${seconds.toFixed(2)} s: ${(seconds / cold).toFixed(1)}× cold, ${(seconds / byClock).toFixed(1)}× by the clock`;
    return { ...finding, measured, met: seconds >= leastRatio * cold };
  });
}

function growth(): Finding {
  // Neither length should pay for compiling the solver.
  optimalPlan("rolling-12km");
  const [short, long] = [25, 200].map((km) => secondsToSolve(generateCourse(2, { lengthM: 1000 * km }), 8 * km) / km);
  const measured = `${(1000 * short).toFixed(1)} and ${(1000 * long).toFixed(1)} ms/km: ${(long / short).toFixed(1)}×`;
  return { what: "time a kilometre, 200 km against 25 km", measured, target: "2× at most", met: long <= 2 * short };
}

async function etape(): Promise<Finding> {
  const what = "a person's plan for the Étape, whole command and report";
  if (!existsSync(ETAPE)) return { what, measured: `skipped: no ${ETAPE}`, target: "" };
  const command = ["pace", ETAPE, "--cp", "300", "--mass", "80"];
  // These flags are the baseline's quickest way to what is now the default.
  const flags = ["--realistic", "--method", "optimal"];
  return againstBaseline(
    { what, leastRatio: 5 },
    async (root, isBaseline) => (await timeCommand([...command, ...(isBaseline ? flags : [])], root)).seconds,
  );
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
