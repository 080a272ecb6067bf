import { cpus } from "node:os";
import { unknownName } from "../../env/core/validate.ts";
import { table } from "../cli/table.ts";
import { boards } from "./boards.ts";
import { bridge } from "./bridge.ts";
import { learners } from "./learners.ts";
import type { Benchmark } from "./measure.ts";
import { optimal } from "./optimal.ts";
import { caution, pacer } from "./pacer.ts";
import { pacing } from "./pacing.ts";
import { recipes } from "./recipes.ts";
import { rides } from "./rides.ts";
import { cores, runner } from "./runner.ts";
import { sampler } from "./sampler.ts";
import { sprint } from "./sprint.ts";
import { start } from "./start.ts";
import { tuning } from "./tuning.ts";

const BENCHMARKS: Record<string, Benchmark> = {
  start,
  pacing,
  optimal,
  pacer,
  caution,
  rides,
  sprint,
  learners,
  recipes,
  runner,
  cores,
  tuning,
  sampler,
  boards,
  bridge,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`);
for (const name of names) {
  if (!Object.hasOwn(BENCHMARKS, name)) throw unknownName("benchmark", name, Object.keys(BENCHMARKS));
  const findings = await BENCHMARKS[name]();
  const verdict = (met?: boolean): string => (met === undefined ? "" : met ? "met" : "MISSED");
  const rows = findings.map(({ what, measured, target, met }) => [what, measured, target, verdict(met)]);
  console.log(`\n${table([[name, "measured", "target", ""], ...rows], 4)}`);
}
