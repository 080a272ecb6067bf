/**
 * Finds a policy that is no pure function of what it is shown, by riding one seed twice. Such a policy would ride
 * otherwise in its author's own loop than here, where each episode gets a new copy of it.
 */
import { isDeepStrictEqual } from "node:util";
import type { Policy } from "../../agents/export/source.ts";
import { createStream } from "../../env/core/random.ts";
import { asOneEpisode } from "../host/code.ts";
import type { Scorer } from "./game.ts";

/** What to tell the author of a policy that did not repeat itself. */
export const LIKELY_CAUSES = "It probably keeps state from one episode to the next, or draws from Math.random";

function withRandom<T>(draw: () => number, work: () => T): T {
  const { random } = Math;
  Math.random = draw;
  try {
    return work();
  } finally {
    Math.random = random;
  }
}

/**
 * Calls `ride` twice. Each number that `Math.random` gives the second time is half a turn from the one that it gave
 * the first time, so that even one toss of a coin shows, and the verdict is the same on every run.
 *
 * @param ride Rides the same seed from its start, and gives a record of each step.
 * @returns The first step at which the two records differ, with both versions; undefined if there is none.
 */
export function firstDifference<Step>(ride: () => Step[]): { index: number; first: Step; second: Step } | undefined {
  const [first, second] = asOneEpisode(() =>
    [0, 0.5].map((shift) => {
      const stream = createStream(0, "repeat");
      return withRandom(() => (stream() + shift) % 1, ride);
    }),
  );
  const shared = first.slice(0, second.length);
  const index = shared.findIndex((step, i) => step !== second[i] && !isDeepStrictEqual(step, second[i]));
  return index < 0 ? undefined : { index, first: first[index], second: second[index] };
}

/** Runs `check` on the first policy that `scorer` scores, so that a run fails early, and on each that it tests. */
export function checkedScorer(scorer: Scorer, check: (policy: Policy, seed: number) => void): Scorer {
  let hasScored = false;
  return {
    async score(policy, seeds, team) {
      if (!hasScored) check(policy, seeds.first);
      hasScored = true;
      return scorer.score(policy, seeds, team);
    },
    async test(policy, seeds, team) {
      check(policy, seeds.first);
      return scorer.test(policy, seeds, team);
    },
  };
}
