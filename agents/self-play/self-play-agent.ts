/**
 * Self-play with attackers, after the main agents and exploiters of Vinyals et al. (2019). Two PPO learners train by
 * turns.
 *
 * - The champion plays itself, a noisy self, fixed rivals, and a pool of finished attackers. It meets most often the
 *   attackers that do best against it.
 * - An attacker plays only a frozen copy of the champion. When its training ends it joins the pool, and another starts.
 *
 * Self-play alone leaves holes wherever its own games never go. The noise and the attackers take it there. Both keep
 * other rhythms than the champion: a sprinter who steers in fifths of a second reaches only every other lane, and would
 * never learn to pass a rider on the lanes between. The policy that is exported samples its actions, since the
 * equilibrium of such a game is a mixed one.
 *
 * Towards the end, the attackers' target is a candidate: the mean of the champion's weights over the last round. Each
 * candidate meets a whole round of attackers, one of each kind, and the one that gave up least is exported.
 */
import { InputError } from "../../env/core/errors.ts";
import { exp, sum } from "../../env/core/math.ts";
import { createStream, deriveSeed } from "../../env/core/random.ts";
import { selectColumns } from "../../env/core/wrappers.ts";
import type { Agent, DuelForms, Task } from "../agent.ts";
import { networkSource, startingWeights } from "../export/network.ts";
import { type PpoNetworks, ppoThreads } from "../learning/ppo.ts";
import { randomWeights, stateOf } from "../networks/network.ts";
import { ALONE } from "../team.ts";
import { withDeadUnitsRenewed } from "./dead-units.ts";
import { criticWidthOf, learnersIn, type OpponentKind, type Tally } from "./games.ts";
import { type Settings, settingsSchema } from "./settings.ts";
import { type TrainingJob, train } from "./training.ts";

/** The champion trains for this many steps to each of the attackers', who have only one opponent to learn. */
const STEP_RATIO = 3;
/** Counted for the attacker. Shorter slices would spend too much on starting their games. */
const MOST_STEPS_A_SLICE = 200_000;
const FEWEST_SLICES = 50;
/** The budget holds this many rounds, each with one attacker of each kind. */
const ROUNDS = 20;
/** How many of its latest games a member of the pool is judged by, roughly. */
const REMEMBERED_GAMES = 30;
/** An attacker whose payoff is higher by this much is met e times as often. */
const PAYOFF_SCALE = 0.15;
/** Above this payoff an attacker is met no more often, or it would crowd out all the others. */
const HIGHEST_PAYOFF = 0.3;
/** Even an attacker that always loses is met now and then, so that the champion does not forget how to beat it. */
const LEAST_WEIGHT = 0.15;
/** The share of the budget over which the costs of actions rise from nothing. */
const FULL_COSTS_FROM = 0.4;
/** The most that an attacker may take from a sound champion. In the sprint, it is in seconds. */
const SOUND_SCORE = 0.1;

interface PoolMember {
  weights: Float32Array;
  actionRepeat: number;
  /** Its recent payoff against the champion. */
  payoff: number;
}

interface Attack {
  networks: PpoNetworks;
  /** The champion's actor when this attack began, or the candidate's. */
  target: Float32Array;
  steps: number;
}

interface Candidate {
  weights: Float32Array;
  /** When it was made. */
  steps: number;
  /** The mean score of each attacker that it has met. */
  scores: number[];
}

/** What a self-play run's result holds as `details`. */
export interface SelfPlayDetails {
  /** Each finished attacker: where it started, and its mean score over its last games of training. */
  attacks: { from: Settings["attackers"][number]["from"]; actionRepeat: number; steps: number; score: number }[];
  /** The exported candidate, or null if the run was too short for any to meet a whole round of attackers. */
  exported: Omit<Candidate, "weights"> | null;
}

interface SelfPlayState extends Pick<SelfPlayDetails, "attacks"> {
  /** Of both learners. */
  steps: number;
  champion: PpoNetworks;
  attack: Attack;
  pool: PoolMember[];
  /** The sum of the champion's actors since the last round of attackers began. */
  average: { total: Float64Array; slices: number };
  /** The one under attack; and of those that have met a whole round, the one whose worst attacker took least. */
  candidate?: Candidate;
  soundest?: Candidate;
  snapshots: { share: number; weights: Float32Array }[];
}

function formsOf({ game, environment, settings: { closeUps } }: Task<Settings>): DuelForms {
  if (!game?.duel) throw new InputError(`self-play needs a game for two, such as Sprint-v2, not ${environment.id}`);
  const forms = game.duel(environment);
  if (!closeUps) return forms;
  const simulate: DuelForms["simulate"] = (againstRival) => {
    const simulator = forms.simulate(againstRival);
    return selectColumns(simulator, [...simulator.observationSpace.names, ...closeUps]);
  };
  return { ...forms, simulate };
}

function freshNetworks(task: Task<Settings>, index: number): PpoNetworks {
  const simulator = formsOf(task).simulate([false]);
  const { hidden } = task.settings;
  const actorSizes = [simulator.observationSpace.names.length, ...hidden, simulator.actionSpace.count];
  const criticSizes = [criticWidthOf(simulator), ...hidden, 1];
  const stream = createStream(task.seed, "weights", index);
  return {
    actor: stateOf(actorSizes, randomWeights(actorSizes, stream, 0.01)),
    critic: stateOf(criticSizes, randomWeights(criticSizes, stream, 0.1)),
  };
}

function attackerKind(task: Task<Settings>, index: number) {
  const { attackers } = task.settings;
  const { from, actionRepeat = formsOf(task).actionRepeat } = attackers[index % attackers.length];
  return { from, actionRepeat };
}

/** The attackers' part of the budget. */
const attackingSteps = ({ steps }: Task<Settings>): number => steps / (STEP_RATIO + 1);

const stepsOfAnAttack = (task: Task<Settings>): number =>
  task.settings.attackerSteps ?? attackingSteps(task) / (ROUNDS * task.settings.attackers.length);

function startAttack(task: Task<Settings>, champion: PpoNetworks, index: number, last = champion): Attack {
  const { from } = attackerKind(task, index);
  const networks = from === "fresh" ? freshNetworks(task, index + 1) : from === "warm" ? champion : last;
  return { networks, target: champion.actor.weights, steps: 0 };
}

/** Until the first attacker has joined the pool, its share goes to self-play. */
function championOpponents({ copies, selfShare, noisyShare, rivalShare }: Settings, hasPool: boolean): OpponentKind[] {
  const kinds: OpponentKind[] = [];
  let copiesLeft = copies;
  const add = (kind: OpponentKind, share: number): void => {
    const games = Math.floor(Math.min(Math.round(share * copies), copiesLeft) / learnersIn(kind));
    kinds.push(...new Array<OpponentKind>(games).fill(kind));
    copiesLeft -= games * learnersIn(kind);
  };
  add("rival", rivalShare);
  add("noisy", noisyShare);
  add("self", hasPool ? selfShare : 1);
  add(hasPool ? "pool" : "rival", 1);
  return kinds;
}

const between = (first: number, last: number, progress: number): number => first + progress * (last - first);

function trainingJobs(state: SelfPlayState, task: Task<Settings>, updates: number): TrainingJob[] {
  const { settings } = task;
  const { steps, champion, attack, pool } = state;
  const progress = steps / task.steps;
  // A beginner who paid in full would learn to keep still before it had learned to play.
  const charged = Math.min(progress / FULL_COSTS_FROM, 1);
  const attackLeft = 1 - attack.steps / stepsOfAnAttack(task);
  const { actionRepeat } = formsOf(task);
  const attacker = attackerKind(task, state.attacks.length);
  return [
    {
      networks: champion,
      kinds: championOpponents(settings, pool.length > 0),
      pool: pool.map(({ weights, actionRepeat, payoff }) => ({
        weights,
        actionRepeat,
        weight: exp(Math.min(payoff, HIGHEST_PAYOFF) / PAYOFF_SCALE) + LEAST_WEIGHT,
      })),
      actionRepeat,
      updates: STEP_RATIO * updates,
      learningRate: between(settings.learningRate, settings.finalLearningRate, progress),
      entropy: between(settings.entropy, settings.finalEntropy, progress),
      costs: { change: charged * settings.changeCost, refusal: charged * settings.refusalCost },
      seed: deriveSeed(task.seed, "champion", steps),
      steps,
    },
    {
      networks: attack.networks,
      kinds: new Array<OpponentKind>(settings.copies).fill("pool"),
      pool: [{ weights: attack.target, weight: 1, actionRepeat }],
      actionRepeat: attacker.actionRepeat,
      updates,
      learningRate:
        attackLeft * (attacker.from === "fresh" ? settings.freshLearningRate : settings.attackerLearningRate),
      entropy: attackLeft * settings.attackerEntropy,
      costs: { change: 0, refusal: 0 },
      seed: deriveSeed(task.seed, "attacker", steps),
      steps,
    },
  ];
}

const isAveraging = ({ settings, steps: budget }: Task<Settings>, steps: number): boolean =>
  steps / budget > 1 - settings.averagedShare;

/** Renewal stops once the weights are being averaged, since the mean of a unit's old and new weights means nothing. */
function renewed(networks: PpoNetworks, task: Task<Settings>, steps: number): PpoNetworks {
  if (isAveraging(task, steps)) return networks;
  const stream = createStream(task.seed, "renewal", steps);
  return { actor: withDeadUnitsRenewed(networks.actor, stream), critic: withDeadUnitsRenewed(networks.critic, stream) };
}

function judge(member: PoolMember, { games, payoff }: Tally): void {
  member.payoff = (REMEMBERED_GAMES * member.payoff - payoff) / (REMEMBERED_GAMES + games);
}

/** The mean of the weights that are being averaged, or without any the champion's own. */
function meanWeights({ average: { total, slices }, champion }: SelfPlayState): Float32Array {
  return slices > 0 ? Float32Array.from(total, (weight) => weight / slices) : champion.actor.weights;
}

function endAttack(state: SelfPlayState, task: Task<Settings>, { games, payoff, score }: Tally): void {
  const { attack, attacks, pool, champion, steps } = state;
  const finished = Math.max(games, 1);
  const kind = attackerKind(task, attacks.length);
  pool.push({ weights: attack.networks.actor.weights, actionRepeat: kind.actionRepeat, payoff: payoff / finished });
  attacks.push({ ...kind, steps, score: score / finished });
  state.candidate?.scores.push(score / finished);
  if (attacks.length % task.settings.attackers.length === 0 && state.average.slices > 0) endRound(state);
  const target = { ...champion.actor, weights: state.candidate?.weights ?? champion.actor.weights };
  state.attack = startAttack(task, { ...champion, actor: target }, attacks.length, attack.networks);
}

function endRound(state: SelfPlayState): void {
  const { candidate, soundest, average, steps } = state;
  const isSounder = candidate && (!soundest || Math.max(...candidate.scores) <= Math.max(...soundest.scores));
  if (isSounder) state.soundest = candidate;
  state.candidate = { weights: meanWeights(state), steps, scores: [] };
  state.average = { total: average.total.fill(0), slices: 0 };
}

function keepWeights(state: SelfPlayState, task: Task<Settings>): void {
  const { settings } = task;
  const { weights } = state.champion.actor;
  const { average, snapshots } = state;
  const progress = state.steps / task.steps;
  if (isAveraging(task, state.steps)) {
    for (let i = 0; i < weights.length; i++) average.total[i] += weights[i];
    average.slices++;
  }
  for (const share of settings.snapshots) {
    if (share <= progress && !snapshots.some((kept) => kept.share === share)) snapshots.push({ share, weights });
  }
}

function sourceOf({ champion }: SelfPlayState, task: Task<Settings>, weights: ArrayLike<number>, isChampion: boolean) {
  const network = { sizes: champion.actor.sizes, weights, samples: true };
  const source = networkSource(task, network, formsOf(task).simulate([false]));
  return isChampion ? { ...source, about: { ...source.about, champion: true } } : source;
}

const meanScore = (name: string, tallies: Tally[]): Record<string, number> => {
  const games = sum(tallies.map((tally) => tally.games));
  return games > 0 ? { [name]: sum(tallies.map((tally) => tally.score)) / games } : {};
};

export const selfPlayAgent: Agent<Settings, SelfPlayState> = {
  type: "self-play",
  settings: settingsSchema,
  keepsLastPolicy: true,
  bypassesEnv: true,
  mostThreads: ppoThreads,

  start(task) {
    const champion = freshNetworks(task, 0);
    const { sizes } = champion.actor;
    const stored = startingWeights(task, formsOf(task).simulate([false]), sizes);
    if (stored) champion.actor = stateOf(sizes, stored);
    const average = { total: new Float64Array(champion.actor.weights.length), slices: 0 };
    return {
      steps: 0,
      champion,
      attack: startAttack(task, champion, 0),
      pool: [],
      attacks: [],
      average,
      snapshots: [],
    };
  },

  async advance(state, task) {
    const { settings, team = ALONE } = task;
    const [attackSteps, updateSteps] = [stepsOfAnAttack(task), settings.copies * settings.rolloutSteps];
    const sliceSteps = Math.min(MOST_STEPS_A_SLICE, attackSteps, attackingSteps(task) / FEWEST_SLICES);
    const updates = Math.max(Math.round(sliceSteps / updateSteps), 1);
    const [defence, attack] = trainingJobs(state, task, updates);
    const defended = await train(defence, formsOf(task), settings, team);
    const attacked = await train(attack, formsOf(task), settings, team);

    const steps = updates * updateSteps;
    state.steps += (STEP_RATIO + 1) * steps;
    state.champion = renewed(defended.networks, task, state.steps);
    for (const [i, tally] of defended.againstPool.entries()) judge(state.pool[i], tally);
    state.attack = { ...state.attack, networks: attacked.networks, steps: state.attack.steps + steps };
    keepWeights(state, task);
    if (state.attack.steps + steps / 2 > attackSteps) endAttack(state, task, attacked.againstPool[0]);
    const metrics = {
      ...meanScore("rivalScore", [defended.againstRivals]),
      ...meanScore("poolScore", defended.againstPool),
      ...(state.attacks.length > 0 && { attackerScore: state.attacks[state.attacks.length - 1].score }),
      ...defended.totals,
    };
    return { steps: state.steps, metrics };
  },

  // Attackers would otherwise keep to the last mean, and not to the policy that is learning again.
  extend(state) {
    state.candidate = state.soundest = undefined;
    state.average = { total: state.average.total.fill(0), slices: 0 };
  },

  export: (state, task) =>
    sourceOf(state, task, (state.soundest ?? state.candidate)?.weights ?? meanWeights(state), true),

  exportEarlier: (state, task) =>
    state.snapshots.map(({ share, weights }) => ({
      label: `at ${Number((100 * share).toPrecision(6))}%`,
      source: sourceOf(state, task, weights, false),
    })),

  details: ({ attacks, soundest }): SelfPlayDetails => ({
    attacks,
    exported: soundest ? { steps: soundest.steps, scores: soundest.scores } : null,
  }),

  doubtIn(details) {
    const { exported } = details as SelfPlayDetails;
    if (!exported) return "no weights met a whole round of its attackers";
    const worst = Math.max(...exported.scores);
    return worst > SOUND_SCORE ? `its own attackers took ${worst.toFixed(2)} from the best weights` : undefined;
  },
};
