/** Figures as text, and the choice of a sentence by a figure's interval. */

import { signed } from "../../env/core/format.ts";
import type { Estimate } from "../../env/core/statistics.ts";

const written =
  (write: (value: number) => string, unit: string) =>
  (estimate: Estimate | null): string =>
    estimate ? `${write(estimate.value)}${unit} (${write(estimate.low)} to ${write(estimate.high)})` : "too few races";

export const seconds = written((value) => signed(value, 3), " s");
export const share = written((value) => (100 * value).toFixed(1), "%");
export const points = written((value) => signed(100 * value, 0), " points");
export const kmh = written((value) => value.toFixed(1), " km/h");
export const metres = written((value) => value.toFixed(0), " m");
export const lane = written((value) => value.toFixed(2), " m");

export interface Choices<Choice> {
  above: Choice;
  below: Choice;
  unclear: Choice;
}

/** A finding needs the whole interval on one side of `threshold`. */
export function byInterval<Choice>(estimate: Estimate | null, threshold: number, choices: Choices<Choice>): Choice {
  if (estimate && estimate.low > threshold) return choices.above;
  return estimate && estimate.high < threshold ? choices.below : choices.unclear;
}

export const table = ([headings, ...rows]: readonly (readonly string[])[]): string =>
  [headings, headings.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
