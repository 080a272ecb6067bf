/** All that a thread needs to ride the time trial's heats. */
import { BASELINES } from "../../../../agents/baselines.ts";
import { RIDES } from "./rides.ts";

export const plays = [RIDES];
export const baselines = BASELINES.pacing;
