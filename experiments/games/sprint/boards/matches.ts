/** All that a thread needs to ride the sprint's matches. */
import { BASELINES } from "../../../../agents/baselines.ts";
import { compileFast } from "../../../../agents/sprint/networks.ts";
import { AGAINST_RIVALS } from "./by-rival.ts";
import { MEETING } from "./meetings.ts";
import { panelPolicies } from "./panel.ts";

const trained = panelPolicies().map(({ name, source }) => [name, compileFast(source)]);

export const matchKinds = [AGAINST_RIVALS, MEETING];
export const baselines = { ...BASELINES.sprint, ...Object.fromEntries(trained) };
