/** A road, as plain data. Elevation between the knots is their shape-preserving cubic (see `profile.ts`). */
export interface Course {
  name: string;
  /** Metres along the road, from 0 and strictly rising. */
  distance: number[];
  /** Metres, one for each distance. */
  elevation: number[];
  /** Degrees, one for each distance, where the source had positions. */
  latitude?: number[];
  longitude?: number[];
  /** True for a road that is made up, not surveyed. */
  generated?: boolean;
}

export const courseLength = (course: Course): number => course.distance[course.distance.length - 1];
