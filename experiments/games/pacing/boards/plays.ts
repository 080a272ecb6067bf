/** All that a thread needs to ride the time trial's heats. */
import { RIDES } from "./rides.ts";
import { BOARD_BASELINES } from "./solvers.ts";

export const plays = [RIDES];
export const baselines = BOARD_BASELINES;
