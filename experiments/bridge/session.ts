/** What `derny serve` answers. One session holds copies of one environment, or one duel. docs/python.md describes the requests. */
import { z } from "zod";
import type { Task } from "../../agents/agent.ts";
import { networkSource } from "../../agents/export/network.ts";
import { ACTIVATIONS } from "../../agents/networks/forward.ts";
import { INPUT_LIMIT, scalingOf } from "../../agents/networks/scaling.ts";
import { simulatorOf } from "../../env/core/batch.ts";
import type { Env } from "../../env/core/env.ts";
import { InputError, messageOf } from "../../env/core/errors.ts";
import { simulateCopies } from "../../env/core/simulator.ts";
import { validate } from "../../env/core/validate.ts";
import { withTimeLimit } from "../../env/core/wrappers.ts";
import { createDuel, type DuelOptions, oneRiderEnvironment } from "../../env/sprint/duel.ts";
import { resolveSpec } from "../run/spec/resolve.ts";
import { trialsOf } from "../run/spec/trials.ts";
import { taskOf } from "../run/task.ts";
import { policyFiles } from "../store/policy-files.ts";
import { VERSION } from "../store/version.ts";
import { AUTORESET_MODES, type ServedBatch, serveBatch, serveDuel } from "./batch.ts";
import type { Frame } from "./frames.ts";

const PROTOCOL_VERSION = 1;
const MAX_COPIES = 4096;

/** The first frame, sent unasked. Its shape stays the same in every version of the protocol. */
export const GREETING: Frame = { message: { protocol: PROTOCOL_VERSION, derny: VERSION } };

const makeSchema = z.strictObject({
  op: z.literal("make"),
  environment: z.unknown(),
  copies: z.int().min(1).max(MAX_COPIES),
  autoreset: z.enum(AUTORESET_MODES),
  maxEpisodeSteps: z.int().min(1).optional(),
});
const exportSchema = z.strictObject({
  op: z.literal("export"),
  name: z.string().min(1),
  sizes: z.array(z.int().min(1)).min(2),
  activation: z.enum(ACTIVATIONS).optional(),
  samples: z.boolean().optional(),
  /** Divides each observation by this, in place of the usual scaling. */
  spread: z.array(z.number().positive()).optional(),
});
const requestSchema = z.discriminatedUnion("op", [
  z.strictObject({ op: z.literal("step") }),
  z.strictObject({ op: z.literal("reset"), seed: z.int().min(0).optional(), options: z.looseObject({}).optional() }),
  z.strictObject({ op: z.literal("getState") }),
  z.strictObject({ op: z.literal("setState"), state: z.unknown() }),
  makeSchema,
  z.strictObject({ op: z.literal("makeDuel"), options: z.looseObject({}) }),
  exportSchema,
]);

/** Goes through a spec, so that options may name course and policy files as a spec's do. Its agent never runs. */
async function taskFor(environment: unknown, onWarning?: (warning: string) => void): Promise<Task> {
  const written = { environment, agent: { type: "ppo" }, budget: { steps: 1 }, recipes: {} };
  const { spec, code } = await resolveSpec(written, { onWarning });
  return taskOf(trialsOf(spec, code)[0]);
}

function describeSpaces({ observationSpace, actionSpace }: Pick<Env, "observationSpace" | "actionSpace">): object {
  return { observationSpace, actionSpace, scaling: { ...scalingOf(observationSpace), limit: INPUT_LIMIT } };
}

/** Gives the function that answers each request. A fault becomes an answer too, and the session goes on. */
export function createSession(): (request: Required<Frame>) => Promise<Frame> {
  let made: { task: Task; batch: ServedBatch; single?: Pick<Env, "getState" | "setState"> } | undefined;

  async function make({
    environment,
    copies,
    autoreset,
    maxEpisodeSteps,
  }: z.output<typeof makeSchema>): Promise<Frame> {
    if (autoreset === "Disabled" && copies > 1) throw new InputError("several copies need NextStep or SameStep");
    const warnings: string[] = [];
    const task = await taskFor(environment, (warning) => warnings.push(warning));
    const makeEnv = maxEpisodeSteps ? () => withTimeLimit(task.makeEnv(), maxEpisodeSteps) : task.makeEnv;
    // A lone environment stays an `Env`, which knows its sequence of seeds and when it needs a reset.
    const single = autoreset === "Disabled" ? makeEnv() : undefined;
    const simulator = single ? simulateCopies(() => single, 1) : simulatorOf(makeEnv, copies);
    made = { task, batch: serveBatch(task.environment.id, simulator, autoreset), single };
    return { message: { ...describeSpaces(simulator), warnings } };
  }

  async function makeDuel(options: DuelOptions): Promise<Frame> {
    const duel = createDuel(options);
    const environment = oneRiderEnvironment(options);
    made = { task: await taskFor(environment), batch: serveDuel(duel), single: duel };
    return { message: { ...describeSpaces(duel), warnings: [], agents: duel.possibleAgents, environment } };
  }

  return async ({ message, numbers }) => {
    try {
      const request = validate(requestSchema, message);
      if (request.op === "make") return await make(request);
      if (request.op === "makeDuel") return await makeDuel(request.options);
      if (!made) throw new InputError(`"make" must come before "${request.op}"`);
      if (request.op === "step") return made.batch.step(numbers);
      if (request.op === "reset") return made.batch.reset({ seed: request.seed, options: request.options });
      if (request.op === "getState" || request.op === "setState") {
        if (!made.single) throw new InputError("a vector environment cannot be copied or stored; use single ones");
        if (request.op === "setState") made.single.setState?.(request.state);
        return { message: { state: made.single.getState?.() } };
      }
      const { observationSpace: space, actionSpace } = made.task.makeEnv();
      const typical = request.spread?.map((spread) => [0, spread] as const) ?? space.typical;
      const spaces = { observationSpace: { ...space, typical }, actionSpace };
      const source = networkSource(made.task, { ...request, weights: numbers }, spaces);
      return { message: policyFiles([{ name: request.name, source }]) };
    } catch (error) {
      return { message: { error: messageOf(error), badInput: error instanceof InputError } };
    }
  };
}
