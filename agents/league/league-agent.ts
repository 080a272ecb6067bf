/**
 * Policy-space response oracles (Lanctot et al. 2017): race the population against itself, find its Nash mixture,
 * train a best response to that mixture, add it to the population, and again.
 */
import { z } from "zod";
import { withChanges } from "../../env/core/batch.ts";
import { InputError } from "../../env/core/errors.ts";
import { mean, sum } from "../../env/core/math.ts";
import { deriveSeed } from "../../env/core/random.ts";
import { under, validate } from "../../env/core/validate.ts";
import { rulesOf, SPRINT_IDS } from "../../env/sprint/ids.ts";
import { type Lineup, raceOptionsOf, type SprintOptions } from "../../env/sprint/options.ts";
import { createRace, finishRace, marginOf } from "../../env/sprint/race.ts";
import { type RaceOptions, STARTS } from "../../env/sprint/setup.ts";
import type { SprintPolicy } from "../../env/sprint/view.ts";
import type { Agent, Cost, Evaluate, Task } from "../agent.ts";
import { compilePolicy, type NamedSource as Member, mixtureSource } from "../export/source.ts";
import { compileFast } from "../sprint/networks.ts";
import { tacticsFamilyOf, tacticsSource } from "../sprint/tactics.ts";
import { nashMixture } from "./nash.ts";

/** What a league's result holds as `details`. */
export interface LeagueDetails {
  members: string[];
  /** The mean margin in seconds of each row's member over each column's. */
  payoffs: number[][];
  /** The champion's share of each member. */
  mixture: number[];
  /** What each iteration's response took from the mixture before it. */
  exploitability: number[];
}

interface LeagueState extends Pick<LeagueDetails, "payoffs" | "exploitability"> {
  /** Over all members: what the next response is trained against. */
  mixture: number[];
  members: Member[];
  /** Whether each member wins often enough against the environment's rivals to be part of the champion. */
  qualifies: boolean[];
  /** Of the responses that are finished. */
  steps: number;
  /** The state of the response in training. */
  response: { agent: unknown } | null;
}

/** What a worker needs to score a round: meetings of members, or, given a mixture, a response's candidates. */
interface Round {
  members: Member[];
  mixture?: number[];
}

const settingsFor = (agentOf: (type: string) => Agent) =>
  z.strictObject({
    responders: z
      .array(z.looseObject({ type: z.string().refine((type) => type !== "league", "cannot be another league") }))
      .min(1)
      .transform((responders) =>
        responders.map(({ type, ...settings }, i) => ({
          type,
          ...(validate(agentOf(type).settings, settings, under("agent", "responders", i)) as object),
        })),
      )
      .describe("The agents that take turns to train a best response, with their settings"),
    iterations: z.int().min(1).max(200).default(8).describe("Best responses; they share the budget equally"),
    meetings: z.int().min(1).max(10_000).default(64).describe("Seeds for each pair, each raced from both starts"),
    leastWinRate: z
      .number()
      .min(0)
      .max(1)
      .default(0)
      .describe(
        "A member that wins less often against any of the environment's rivals only spars, and is left out of the champion",
      ),
    warmStart: z.boolean().default(true).describe("Starts each response from the last one of its agent"),
    rivalShare: z.number().min(0).max(0.9).default(0.2).describe("Of training races, against the environment's rivals"),
    uniformShare: z.number().min(0).max(1).default(0.2).describe("Of the rest, against any member and not the mixture"),
  });
type Settings = z.output<ReturnType<typeof settingsFor>>;

const policyOf = ({ source }: Member): SprintPolicy => compileFast(source);

function opponents(task: Task<Settings>, { members, mixture = [] }: Round): Lineup[] {
  const { rivalShare, uniformShare } = task.settings;
  const { rivals } = task.environment.options as SprintOptions;
  const perWeight = rivalShare / sum(rivals.map(({ weight }) => weight));
  const own = members.flatMap((member, i) => {
    const share = (1 - uniformShare) * mixture[i] + uniformShare / members.length;
    const rival = policyOf(member);
    return STARTS.map((start) => ({ rival, start, legs: 1, weight: ((1 - rivalShare) * share) / STARTS.length }));
  });
  const seeded = rivals.map((lineup) => ({ ...lineup, weight: lineup.weight * perWeight }));
  return [...own, ...seeded].filter(({ weight }) => weight > 0);
}

/** Whose turn it is. The founder is nobody's response. */
const responderFor = ({ responders }: Settings, members: readonly Member[]) =>
  responders[Math.max(members.length - 1, 0) % responders.length];

function responseTask(task: Task<Settings>, round: Round): Task {
  const { members } = round;
  const { type: _type, ...settings } = responderFor(task.settings, members);
  const rivals = opponents(task, round);
  const lastOwn = members.length - task.settings.responders.length;
  const isWarm = task.settings.warmStart && lastOwn > 0;
  return {
    environment: task.environment,
    game: task.game,
    makeEnv: withChanges(task.makeEnv, { rivals }),
    settings,
    seed: deriveSeed(task.seed, "response", members.length),
    steps: Math.ceil(task.steps / task.settings.iterations),
    startFrom: isWarm ? compilePolicy(members[lastOwn].source).parameters : task.startFrom,
  };
}

/** What `policy` takes from `rival` on one seed, over both starts. Swapping the two changes only its sign. */
export const marginOverBothStarts = (policy: SprintPolicy, options: Omit<RaceOptions, "start">): number =>
  mean(STARTS.map((start) => marginOf(finishRace(createRace({ ...options, start }), policy))));

/**
 * A candidate is an index into the older members, followed by the environment's rivals. Its cost is the newest
 * member's mean margin over that member, or its win rate against that rival.
 */
function meetingCost(task: Task<Settings>, { members }: Round): Cost {
  const options = task.environment.options as SprintOptions;
  const rules = rulesOf(task.environment.id);
  const { jitter, delay, constants, riders, showsLegs } = options;
  const older = members.map(policyOf);
  const newest = older.pop() as SprintPolicy;
  const seeds = Array.from({ length: task.settings.meetings }, (_, i) => deriveSeed(task.seed, "meeting", i));
  const marginOver = (rival: SprintPolicy, seed: number): number =>
    marginOverBothStarts(newest, { rules, rival, seed, jitter, delay, constants, riders, showsLegs });
  const winOver = (lineup: Lineup, seed: number): number =>
    Number(marginOf(finishRace(createRace({ ...raceOptionsOf(rules, options, lineup), seed }), newest)) > 0);
  return ([index]) =>
    mean(
      seeds.map((seed) =>
        index < older.length ? marginOver(older[index], seed) : winOver(options.rivals[index - older.length], seed),
      ),
    );
}

async function admit(state: LeagueState, member: Member, task: Task<Settings>, evaluate: Evaluate): Promise<void> {
  const { rivals } = task.environment.options as SprintOptions;
  const candidates = [...state.members, ...rivals].map((_, index) => Float64Array.of(index));
  const round: Round = { members: [...state.members, member] };
  const margins = [...(await evaluate(candidates, 0, JSON.stringify(round)))];
  state.qualifies.push(Math.min(...margins.splice(state.members.length)) >= task.settings.leastWinRate);
  state.exploitability.push(sum(margins.map((margin, i) => margin * state.mixture[i])));
  state.members.push(member);
  state.payoffs = [...state.payoffs.map((row, i) => [...row, 0 - margins[i]]), [...margins, 0]];
  state.mixture = nashMixture(state.payoffs);
}

/** The Nash mixture among the members that qualify. The founder always does, so there is one. */
function championMixture({ payoffs, qualifies }: LeagueState): number[] {
  const kept = [...qualifies.keys()].filter((i) => qualifies[i]);
  const shares = nashMixture(kept.map((i) => kept.map((j) => payoffs[i][j])));
  return qualifies.map((_, i) => shares[kept.indexOf(i)] ?? 0);
}

/** `agentOf` is handed in, since the registry holds this agent too. */
export function leagueAgent(agentOf: (type: string) => Agent): Agent<Settings, LeagueState> {
  const inTraining = new WeakMap<Member, { task: Task; context: string }>();
  function trainingFor({ members, mixture }: LeagueState, task: Task<Settings>) {
    const newest = members[members.length - 1];
    const round: Round = { members, mixture };
    const training = inTraining.get(newest) ?? { task: responseTask(task, round), context: JSON.stringify(round) };
    inTraining.set(newest, training);
    return training;
  }

  return {
    type: "league",
    settings: settingsFor(agentOf),
    keepsLastPolicy: true,
    leastSteps: ({ iterations, responders }) =>
      iterations * Math.max(...responders.map((responder) => agentOf(responder.type).leastSteps?.(responder) ?? 1)),

    start({ environment }) {
      if (!Object.values<string>(SPRINT_IDS).includes(environment.id)) {
        throw new InputError("a league needs Sprint-v1, Sprint-v2 or OpenSprint-v1");
      }
      if (environment.options.jitter === 0) {
        throw new InputError("a league needs environment.jitter above 0, or two policies always ride the same race");
      }
      const founder = { name: "founder", source: tacticsSource(tacticsFamilyOf(environment).founder, environment) };
      return {
        members: [founder],
        qualifies: [true],
        payoffs: [[0]],
        mixture: [1],
        exploitability: [],
        steps: 0,
        response: null,
      };
    },

    cost(task, context) {
      const round: Round = context ? JSON.parse(context) : { members: [], mixture: [] };
      if (!round.mixture) return meetingCost(task, round);
      return agentOf(responderFor(task.settings, round.members).type).cost?.(responseTask(task, round)) as Cost;
    },

    async advance(state, task, evaluate) {
      const responder = agentOf(responderFor(task.settings, state.members).type);
      const training = trainingFor(state, task);
      state.response ??= { agent: await responder.start(training.task) };
      const progress = await responder.advance(state.response.agent, training.task, (candidates, round) =>
        evaluate(candidates, round, training.context),
      );
      const isTrained = progress.converged || progress.steps >= training.task.steps;
      if (isTrained) {
        const source = responder.export(state.response.agent, training.task);
        await admit(state, { name: `${responder.type} ${state.members.length}`, source }, task, evaluate);
        state.response = null;
        state.steps += training.task.steps;
      }
      const exploitability = state.exploitability.at(-1);
      return {
        steps: state.steps + (isTrained ? 0 : progress.steps),
        metrics: { ...(exploitability !== undefined && { exploitability }), ...progress.metrics },
      };
    },

    export: (state, { environment }) => mixtureSource(state.members, championMixture(state), environment.id),

    details(state): LeagueDetails {
      const { members, payoffs, exploitability } = state;
      return { members: members.map(({ name }) => name), payoffs, mixture: championMixture(state), exploitability };
    },
  };
}
