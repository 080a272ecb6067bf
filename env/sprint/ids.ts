/** The ids of the sprint's environments. A policy names its own in `about.environment`. */
import type { Rules } from "./constants.ts";

export const SPRINT_IDS = { original: "Sprint-v1", fair: "Sprint-v2", open: "OpenSprint-v1" } as const;

/** The rules of a sprint environment. Any other id gives the original ones. */
export const rulesOf = (environmentId: string | undefined): Rules =>
  environmentId === SPRINT_IDS.fair || environmentId === SPRINT_IDS.open ? "fair" : "original";

export const sprintIdOf = ({ rules, riders }: { rules: Rules; riders?: unknown }): string =>
  SPRINT_IDS[riders ? "open" : rules];

/** Such a policy reads its own legs, which only a race with `riders` shows. */
export const isForOpenSprint = (policy: unknown): boolean =>
  (policy as { about?: { environment?: string } } | null)?.about?.environment === SPRINT_IDS.open;
