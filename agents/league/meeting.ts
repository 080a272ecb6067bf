import { mean } from "../../env/core/math.ts";
import { createRace, finishRace, marginOf, type RaceOptions, STARTS } from "../../env/sprint/race.ts";
import type { SprintPolicy } from "../../env/sprint/view.ts";

/** What `policy` takes from `rival` on one seed, over both starts. Swapping the two changes only its sign. */
export const marginOverBothStarts = (policy: SprintPolicy, options: Omit<RaceOptions, "start">): number =>
  mean(STARTS.map((start) => marginOf(finishRace(createRace({ ...options, start }), policy))));
