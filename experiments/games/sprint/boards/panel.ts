/** The opponents that every entry is rated against. A version never changes, so its ratings can always be compared. */
import { join } from "node:path";
import type { NamedSource } from "../../../../agents/export/source.ts";
import { readText } from "../../../store/files.ts";
import type { FieldBoard } from "../../../store/leaderboard.ts";
import { PUBLISHED_RESULTS } from "../../../store/published.ts";

export interface Panel {
  version: number;
  /** Of each member: a seeded rival, a script, or one of any panel's `policies`. */
  ratings: Record<string, number>;
  /** Copies of trained ones, so that training a published run again leaves them as they are. */
  policies: NamedSource[];
}

export const PANEL_NAMES: Record<FieldBoard["kind"], string> = { "fair-field": "panel", "open-field": "open panel" };

export const panelPath = (kind: FieldBoard["kind"]): string =>
  join(PUBLISHED_RESULTS, `${PANEL_NAMES[kind].replace(" ", "-")}-1.json`);

export const readPanel = (kind: FieldBoard["kind"]): Panel => JSON.parse(readText(panelPath(kind)));

/** The trained members of both panels. */
export const panelPolicies = (): NamedSource[] =>
  (Object.keys(PANEL_NAMES) as FieldBoard["kind"][]).flatMap((kind) => readPanel(kind).policies);
