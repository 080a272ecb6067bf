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

const tokens = new WeakMap<Course, object>();
let lastSeen = { text: "", token: {} };

/**
 * A key for what is slow to work out from a course, which must not change afterwards. A run copies its course several
 * times, so a copy of the course last seen gets that one's key.
 */
export function cacheKeyOf(course: Course): object {
  let token = tokens.get(course);
  if (!token) {
    const text = JSON.stringify(course);
    if (text !== lastSeen.text) lastSeen = { text, token: {} };
    token = lastSeen.token;
    tokens.set(course, token);
  }
  return token;
}
