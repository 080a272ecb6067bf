/** The definitions behind the answers. The page quotes them from here, so that it cannot fall out of step. */
export const METHOD = {
  /** A pass may begin this far behind the other rider, and go this far above it. */
  passingGapM: 6,
  passingRoomM: 0.7,
  /** The share by which the stronger rider's peak power or W′ is raised. */
  extraLegs: 0.05,
  slowReactionSeconds: [0.3, 0.4, 0.5],
  photoFinishSeconds: 0.1,
  /** The source's slow and fast ways to lead, and the earliest of the late jumps that it recommends. */
  slowLeadKmh: 46,
  fastLeadKmh: 58,
  lateJumpM: 114,
} as const;
