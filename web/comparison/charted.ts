/** What a comparison's charts show, on its page and in its figures. */
import type { ComparedGroup } from "../../experiments/compare/types.ts";
import { PALETTE } from "../charts/legend.ts";
import type { Series } from "../charts/lines.ts";
import type { Standing } from "./tables.ts";

/** Charts take a while to draw, so further standings only get their tables. */
export const MOST_CHARTED_STANDINGS = 8;

export const chartedOf = ({ groups }: Standing): ComparedGroup[] => groups.slice(0, PALETTE.length);

export const metricsOf = (groups: readonly ComparedGroup[]): string[] => [
  ...new Set(groups.flatMap(({ curves }) => Object.keys(curves))),
];

export const seriesOf = (groups: readonly ComparedGroup[], metric: string): Series[] =>
  groups.flatMap(({ name, curves, seeds }) => {
    if (!Object.hasOwn(curves, metric)) return [];
    const { steps, value, low, high } = curves[metric];
    return [{ name, x: steps, y: value, ...(seeds.length > 1 && { band: { low, high } }) }];
  });

/** Lines of at most `width` characters. It breaks at spaces, and inside a word that is longer than a line. */
export const linesOf = (text: string, width: number): string[] =>
  text.replace(/\p{Cc}/gu, " ").match(new RegExp(`\\S.{0,${width - 1}}(?=\\s|$)|\\S{${width}}`, "gu")) ?? [""];
