/** The published policy for any legs, as data. */
import type { PolicySource } from "../../../agents/export/source.ts";
import { OPEN_CHAMPION } from "../../../planning/sprint/advice.ts";
import { readText } from "../../store/files.ts";
import { dataPathOf } from "../../store/policy-files.ts";
import { publishedPolicies } from "../../store/published.ts";

export const readOpenChampion = (): PolicySource =>
  JSON.parse(readText(dataPathOf(publishedPolicies(OPEN_CHAMPION) as string))).policies[0].source;
