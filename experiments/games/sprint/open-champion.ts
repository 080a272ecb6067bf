/** The published policy for any legs, as data. */
import type { NamedSource, PolicySource } from "../../../agents/export/source.ts";
import { OPEN_CHAMPION } from "../../../planning/sprint/advice.ts";
import { readText } from "../../store/files.ts";
import { dataPathOf } from "../../store/policy-files.ts";
import { publishedPolicies } from "../../store/published.ts";

/** The champion, and the snapshots of its training. */
export const readOpenPolicies = (): NamedSource[] =>
  JSON.parse(readText(dataPathOf(publishedPolicies(OPEN_CHAMPION) as string))).policies;

export const readOpenChampion = (): PolicySource | undefined =>
  readOpenPolicies().find(({ name }) => name === OPEN_CHAMPION)?.source;
