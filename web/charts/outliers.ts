/** A failed ride scores thousands of times below any finish, and would flatten all else on a shared axis. */
import { type Html, html } from "../html.ts";

export type Better = "higher" | "lower";

/** Values beyond a gap this many times the size of all better ones are outliers, if they are the lesser half. */
const GAP = 10;
/** Beyond a gap this wide they are outliers however many there are, as when most checks of a policy fail. */
const VAST_GAP = 500;
/** Outliers are drawn this share of the other values' range beyond them. */
const MARGIN = 0.1;

/** The edge of an axis that leaves out its outliers. */
export interface Edge {
  /** Whether a value lies beyond the edge. */
  excludes(value: number): boolean;
  /** The value itself, or the edge if it lies beyond. */
  clamp(value: number): number;
  /** The worst value of all. */
  worst: number;
}

/** Only the worse end of an axis is ever cut. Without `better`, or without outliers, nothing is. */
export function edgeOf(values: readonly number[], better?: Better): Edge {
  const sign = better === "lower" ? -1 : 1;
  const bestFirst = values.map((value) => sign * value).sort((a, b) => b - a);
  const lastKept = bestFirst.findIndex((value, i) => {
    const gap = value - bestFirst[i + 1];
    const size = Math.max(Math.abs(bestFirst[0]), Math.abs(value));
    return gap > VAST_GAP * Math.max(size, 1) || (size > 0 && gap > GAP * size && 2 * (i + 1) > bestFirst.length);
  });
  let edge = -Infinity;
  if (better && lastKept >= 0) edge = bestFirst[lastKept] - MARGIN * (bestFirst[0] - bestFirst[lastKept] || 1);
  return {
    excludes: (value) => sign * value < edge,
    clamp: (value) => sign * Math.max(sign * value, edge),
    worst: sign * bestFirst[bestFirst.length - 1],
  };
}

/** Says what a chart leaves out, if anything. */
export function outlierText(title: string, { excludes, worst }: Edge): string | false {
  const text = worst?.toLocaleString("en", { maximumSignificantDigits: 3 });
  return (
    excludes(worst) &&
    `${title}: values far worse than the rest, as far as ${text}, are drawn at the edge of the axis. Triangles mark them.`
  );
}

export function outlierNote(title: string, edge: Edge): Html | false {
  const text = outlierText(title, edge);
  return text !== false && html`<p class="muted">${text}</p>`;
}
