import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { createVectorEnv, make } from "../../env/index.ts";
import { CLI, type Finding, median, PYTHON } from "./measure.ts";

const SCRIPT = "scripts/bench/bridge_steps.py";
const COPIES = 64;
/** A round lasts at least an episode, so that it includes resets and summaries. */
const BATCHES = { "Pacing-v1": 80, "Sprint-v1": 1000 };
const ROUNDS = 9;
const TARGET_RATIO = 0.5;

/** The sides play the same episodes, and take turns, so that a change in the machine's load falls on both. */
async function compare(id: string, batches: number): Promise<Finding> {
  const finding = { what: `${id}, ${COPIES} copies, from Python against in-process`, target: `${TARGET_RATIO}×` };
  // 1 to 1.1 times CP, or gas in each lane.
  const actions = Array.from({ length: batches }, (_, batch) =>
    Array.from({ length: COPIES }, (_, copy) => 3 + ((batch + copy) % 3)),
  );
  const envs = createVectorEnv(() => make(id), COPIES);
  envs.reset({ seed: 0 });
  const python = spawn(PYTHON, [SCRIPT, id, String(COPIES), String(batches)], {
    env: { ...process.env, PYTHONPATH: "python", DERNY_COMMAND: CLI },
  });
  let fault = "";
  python.on("error", (error) => (fault = error.message));
  python.stderr.on("data", (text) => (fault += text));
  // A Python that failed to start is reported below, by its own last words.
  python.stdin.on("error", () => {});
  const closed = new Promise((resolve) => python.on("close", resolve));
  const rounds: { bridged: number; inProcess: number }[] = [];
  python.stdin.write("\n");
  for await (const line of createInterface(python.stdout)) {
    const startedMs = performance.now();
    for (const batch of actions) envs.step(batch);
    rounds.push({ bridged: Number(line), inProcess: (1000 * batches * COPIES) / (performance.now() - startedMs) });
    if (rounds.length < ROUNDS) python.stdin.write("\n");
    else python.stdin.end();
  }
  await closed;
  if (rounds.length < ROUNDS) return { ...finding, measured: `skipped: ${fault.trim().split("\n").at(-1)}` };
  const [bridged, inProcess] = (["bridged", "inProcess"] as const).map((side) =>
    median(rounds.map((round) => round[side])),
  );
  const ratio = median(rounds.map((round) => round.bridged / round.inProcess));
  const measured = `${bridged.toFixed(0)} steps/s; in-process ${inProcess.toFixed(0)}: ${ratio.toFixed(2)}×`;
  return { ...finding, measured, met: ratio >= TARGET_RATIO };
}

export async function bridge(): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const [id, batches] of Object.entries(BATCHES)) findings.push(await compare(id, batches));
  return findings;
}
