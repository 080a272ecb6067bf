/** One learner's slice of training. The threads of a team share its games, and then its updates. */
import { sum } from "../../env/core/math.ts";
import { createStream } from "../../env/core/random.ts";
import type { DuelForms } from "../agent.ts";
import { openPpoTrainer, type PpoNetworks } from "../learning/ppo.ts";
import { noTotals, type PpoTotals } from "../learning/shards.ts";
import { openFrozenNetworks } from "../networks/simd.ts";
import { gather, partsOf, shareOf, type Team } from "../team.ts";
import { type GameOptions, Games, learnersIn, type OpponentKind, sumTallies, type Tallies } from "./games.ts";
import type { Settings } from "./settings.ts";

const MAX_GRADIENT_NORM = 0.5;

export interface TrainingJob {
  networks: PpoNetworks;
  /** The opponent in each of its games. */
  kinds: OpponentKind[];
  /** Frozen actors of the same shape. */
  pool: { weights: Float32Array; weight: number; actionRepeat: number }[];
  actionRepeat: number;
  updates: number;
  learningRate: number;
  entropy: number;
  costs: GameOptions["costs"];
  seed: number;
  /** Of the trial so far, for the message if the networks diverge. */
  steps: number;
}

export interface TrainingResult extends Tallies {
  networks: PpoNetworks;
  /** Of the last update. */
  totals: PpoTotals;
}

export async function train(
  job: TrainingJob,
  forms: DuelForms,
  settings: Settings,
  team: Team,
): Promise<TrainingResult> {
  const { networks, actionRepeat, seed, learningRate, entropy, steps } = job;
  const { noiseSteps, rewardScale, winBonus } = settings;
  const { sizes } = networks.actor;
  const share = shareOf(team, job.kinds.length);
  const { first, end, count } = share;
  const kinds = job.kinds.slice(first, end);
  const rowOf = (game: number): number => sum(job.kinds.slice(0, game).map(learnersIn));
  const played = { ...share, first: rowOf(first), end: rowOf(end), count: rowOf(count) };
  const streams = partsOf(played).map((row) => createStream(seed, "actions", row));
  const simulator = forms.simulate(kinds.map((kind) => kind === "rival"));
  const usualDecisions = Math.ceil(forms.usualSteps / actionRepeat);
  const stream = createStream(seed, "training");
  const frozen = await openFrozenNetworks(
    job.pool.map(({ weights }) => ({ sizes, weights })),
    Math.max(kinds.length, 1),
  );
  const pool = job.pool.map(({ weight, actionRepeat }, i) => ({ network: frozen.networks[i], weight, actionRepeat }));
  const rhythm = { actionRepeat, usualDecisions, noiseSteps };
  const pay = { rewardScale, winBonus, costs: job.costs };
  const games = new Games({ simulator, kinds, first, count, pool, ...rhythm, ...pay, seed });
  const fixed = { backend: "simd", copies: played.count, discount: 1, maxGradientNorm: MAX_GRADIENT_NORM } as const;
  const trainer = await openPpoTrainer(networks, simulator.actionSpace, { ...settings, ...fixed }, played);
  function play(step: number): void {
    if (played.isSpare) return;
    games.step(trainer.act(step, games.inputs, streams), trainer.rollout, step * played.count + played.first);
  }

  try {
    // A checkpoint holds no games under way, so each slice first spreads its new ones over the length of a game.
    for (let decision = 0; decision < usualDecisions; decision++) {
      play(0);
      games.stagger(decision);
    }
    let trained = { networks, totals: noTotals() };
    for (let update = 0; update < job.updates; update++) {
      for (let step = 0; step < settings.rolloutSteps; step++) play(step);
      trained = await trainer.update(games.inputs, { learningRate, entropy, stream, steps });
    }
    return { ...trained, ...sumTallies(await gather(share, games.tallies)) };
  } finally {
    trainer.close();
    frozen.close();
  }
}
