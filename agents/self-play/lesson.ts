/** One learner's slice of training. It is plain data both ways, so any thread can run it to the same bits. */
import { createStream } from "../../env/core/random.ts";
import { openPpoTrainer, type PpoNetworks, type PpoTotals } from "../learning/ppo-trainer.ts";
import { openFrozenNetworks } from "../networks/frozen.ts";
import type { DuelForms } from "./duels.ts";
import type { Settings } from "./settings.ts";
import { type TableKind, Tables, type Tally } from "./tables.ts";

const MAX_GRADIENT_NORM = 0.5;

export interface Lesson {
  networks: PpoNetworks;
  kinds: TableKind[];
  /** Frozen actors of the same shape, for the `pool` tables. */
  opponents: { weights: Float32Array; weight: number; beats: number }[];
  /** Between the learner's decisions. */
  beats: number;
  updates: number;
  learningRate: number;
  entropy: number;
  seed: number;
  /** Of the trial so far, for the message if the networks diverge. */
  steps: number;
}

export interface LessonResult {
  networks: PpoNetworks;
  againstOpponents: Tally[];
  againstRivals: Tally;
  /** Of the last update. */
  totals: PpoTotals;
}

export async function takeLesson(lesson: Lesson, forms: DuelForms, settings: Settings): Promise<LessonResult> {
  const { networks, kinds, beats, seed, learningRate, entropy, steps } = lesson;
  const { noiseSteps, winBonus } = settings;
  const { sizes } = networks.actor;
  const duels = forms.createDuels(kinds.length);
  const stream = createStream(seed, "lesson");
  const frozen = await openFrozenNetworks(
    lesson.opponents.map(({ weights }) => ({ sizes, weights })),
    1,
  );
  const opponents = lesson.opponents.map(({ weight, beats }, i) => ({ network: frozen.networks[i], weight, beats }));
  const tables = new Tables({ duels, kinds, opponents, beats, noiseSteps, winBonus, seed, stream });
  const trainer = await openPpoTrainer(networks, duels.actionSpace, {
    ...settings,
    backend: "simd",
    copies: tables.rows,
    discount: 1,
    maxGradientNorm: MAX_GRADIENT_NORM,
  });
  const play = (step: number): void =>
    tables.step(trainer.act(step, tables.inputs, stream), trainer.rollout, step * tables.rows);

  try {
    // A checkpoint holds no games under way, so each lesson first spreads its new ones over the length of a game.
    const usualSteps = Math.ceil(duels.usualBeats / beats);
    for (let step = 0; step < usualSteps; step++) {
      play(0);
      tables.stagger(step, usualSteps);
    }
    let totals = { valueLoss: 0, entropy: 0, clipped: 0 };
    for (let update = 0; update < lesson.updates; update++) {
      for (let step = 0; step < settings.rolloutSteps; step++) play(step);
      totals = trainer.update(tables.inputs, { learningRate, entropy, stream, steps });
    }
    const { againstOpponents, againstRivals } = tables;
    return { networks: trainer.save(), againstOpponents, againstRivals, totals };
  } finally {
    trainer.close();
    frozen.close();
  }
}
