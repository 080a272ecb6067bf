import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { policiesModule } from "../../agents/export/source.ts";
import { InputError } from "../../env/core/errors.ts";
import { TEST_SEEDS } from "../../env/index.ts";
import { scorerOf } from "../games/index.ts";
import { loadPolicy } from "../spec/code.ts";
import { resolveSpec } from "../spec/resolve.ts";
import { parseSpec, type ResolvedSpec, type Trial, trialsOf } from "../spec/spec.ts";
import { readBytes, readJson } from "../store/files.ts";
import type { RunResult } from "../store/records.ts";
import { DIGESTED_FILES, readManifest } from "../store/run-folder.ts";
import { metricsLines } from "../store/trial-store.ts";
import { VERSION } from "../store/version.ts";
import { type Difference, fileDifference, lineDifference, valueDifference } from "./difference.ts";
import { type RunOptions, runSpec, runTrials } from "./run.ts";
import { taskOf } from "./task.ts";

export interface ReproduceOptions extends Pick<RunOptions, "workers" | "signal" | "onProgress"> {
  /** Only this trial, by its place in `result.json`, counted from 0. */
  trial?: number;
}

export interface Reproduction {
  /** It ran again and gave the stored bytes. Never true of another version's run. */
  identical: boolean;
  /** `scores` for another version's run: its policies were tested again, but not trained again. */
  compared: "run" | "trial" | "scores";
  /** The version of derny that made the run. */
  derny: string;
  difference: Difference | null;
}

type Texts = Record<(typeof DIGESTED_FILES)[number], string>;

/** Keeps a byte-order mark, which counts as a difference. */
const textsIn = (dir: string): Texts =>
  Object.fromEntries(DIGESTED_FILES.map((name) => [name, Buffer.from(readBytes(join(dir, name))).toString()])) as Texts;

const asStored = (value: unknown): unknown => JSON.parse(JSON.stringify(value));

const storedTrials = (dir: string): Partial<RunResult["trials"]> =>
  readJson(join(dir, "result.json"), (document) => (document as RunResult | null)?.trials ?? []);

async function inTemporaryFolder<T>(work: (dir: string) => Promise<T>): Promise<T> {
  const dir = mkdtempSync(join(tmpdir(), "derny-reproduce-"));
  try {
    return await work(dir);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

function runDifference(dir: string, spec: ResolvedSpec, options: RunOptions): Promise<Difference | undefined> {
  const stored = textsIn(dir);
  return inTemporaryFolder(async (out) => {
    const { digest } = await runSpec(spec, { ...options, baseDir: dir, out });
    const fresh = textsIn(out);
    return (
      DIGESTED_FILES.map((name) => fileDifference(name, stored[name], fresh[name])).find(Boolean) ??
      valueDifference("run.json", readManifest(dir).digest, digest, ["digest"])
    );
  });
}

async function trialDifference(dir: string, trial: Trial, options: RunOptions): Promise<Difference | undefined> {
  const stored = textsIn(dir);
  const storedResult = storedTrials(dir)[trial.index];
  const [{ metrics, result, source }] = await inTemporaryFolder((out) => runTrials([trial], out, options));

  const rows = stored["metrics.jsonl"].split("\n");
  const isOwn = (row: string): boolean => row.startsWith(`{"trial":${trial.index},`);
  const freshRows = metricsLines(metrics).split("\n").slice(0, -1);

  const opening = policiesModule([]).split("\n").indexOf("};");
  const freshCode = policiesModule([{ name: trial.name, source }])
    .split("\n")
    .slice(opening, -2);
  const code = stored["policies.mjs"].split("\n");
  const start = Math.max(code.indexOf(freshCode[0]), opening);
  return (
    lineDifference("metrics.jsonl", rows.filter(isOwn), freshRows, Math.max(rows.findIndex(isOwn), 0)) ??
    valueDifference("result.json", storedResult, asStored(result), ["trials", trial.index]) ??
    lineDifference("policies.mjs", code.slice(start, start + freshCode.length), freshCode, start)
  );
}

async function scoreDifference(dir: string, trials: Trial[]): Promise<Difference | undefined> {
  const stored = storedTrials(dir);
  for (const trial of trials) {
    const { policy } = await loadPolicy(join(dir, "policies.mjs"), trial.name);
    const scorer = scorerOf((await taskOf(trial)).environment, trial.name);
    const { score } = scorer.test(policy, { ...TEST_SEEDS, count: trial.spec.evaluation.testEpisodes });
    const path = ["trials", trial.index, "test", "score"];
    const found = valueDifference("result.json", stored[trial.index]?.test?.score, asStored(score), path);
    if (found) return found;
  }
  return undefined;
}

/** Runs a folder's spec again, elsewhere, and compares. It writes nothing in the folder, but runs the code there. */
export async function reproduce(dir: string, { trial, ...options }: ReproduceOptions = {}): Promise<Reproduction> {
  const { derny, digest } = readManifest(dir);
  if (digest === null) throw new InputError(`the run in ${dir} is not complete; run it again to resume it`);
  const readTrials = async (): Promise<{ spec: ResolvedSpec; trials: Trial[] }> => {
    const { spec, code } = await resolveSpec(readJson(join(dir, "spec.json"), parseSpec), { baseDir: dir });
    const all = trialsOf(spec, code);
    if (trial !== undefined && !all[trial]) {
      throw new InputError(`${dir} has no trial ${trial}; its trials are 0 to ${all.length - 1}`);
    }
    return { spec, trials: trial === undefined ? all : [all[trial]] };
  };
  if (derny !== VERSION) {
    const difference = await readTrials()
      .then(({ trials }) => scoreDifference(dir, trials))
      .catch((error) => {
        if (!(error instanceof InputError)) throw error;
        throw new InputError(`${error.message} (this is derny ${VERSION}, and the run is from derny@${derny})`);
      });
    return { identical: false, compared: "scores", derny, difference: difference ?? null };
  }
  const { spec, trials } = await readTrials();
  const compared = trial === undefined ? "run" : "trial";
  const difference = await (compared === "run"
    ? runDifference(dir, spec, options)
    : trialDifference(dir, trials[0], options));
  return { identical: !difference, compared, derny, difference: difference ?? null };
}
