/** What a file is read as. A table needs different columns for each. */
export type Purpose = "course" | "ride";

export const CYCLING = "cycling";

/** One point of a file. Whatever the file leaves out is NaN. */
export interface Sample {
  latitude: number;
  longitude: number;
  elevation: number;
  /** Metres from the start. */
  distance: number;
  seconds: number;
  watts: number;
  /** Metres a second. */
  speed: number;
  /** Turns of the pedals a minute. */
  cadence: number;
  celsius: number;
  /** In lower case, where the file names it. Every kind of bike ride is `CYCLING`. */
  sport?: string;
  /** Changes wherever the file says that the recording was interrupted. */
  segment: number;
  /** It only shapes a route between two of its points, so no height is expected of it. */
  isShapePoint?: boolean;
}

/** What a device measures at a moment. */
export const READINGS = [
  "latitude",
  "longitude",
  "elevation",
  "distance",
  "watts",
  "speed",
  "cadence",
  "celsius",
] as const;
export type Reading = (typeof READINGS)[number] | "seconds";

/** What a reader finds in a file, before any repair. */
export interface Recording {
  name?: string;
  samples: Sample[];
  /** The distances were written as the course itself, so they outrank the positions. */
  distanceIsAuthored?: boolean;
  /** The file says that it was ridden on a trainer, so any road in it is simulated. */
  isIndoors?: boolean;
  warnings: string[];
}

export const emptySample = (segment: number): Sample => ({
  latitude: NaN,
  longitude: NaN,
  elevation: NaN,
  distance: NaN,
  seconds: NaN,
  watts: NaN,
  speed: NaN,
  cadence: NaN,
  celsius: NaN,
  segment,
});

/** The sport that a file's own word for an activity names. "Other" and the like name none. */
export function sportNamed(word = ""): string | undefined {
  // A meter does not see a motor's watts.
  if (/^e[-_ ]?(mountain)?bik|motor/i.test(word.trim())) return "riding with a motor";
  if (/cycl|bik|ride/i.test(word)) return CYCLING;
  return /run|swim|walk|hik|row|ski|transition/i.test(word) ? word.trim().toLowerCase() : undefined;
}

/** Whether the name of an activity, or of the program that recorded it, is that of a trainer's simulated road. */
export const isSimulated = (name = ""): boolean => /virtual|indoor|zwift|rouvy|mywhoosh|trainerroad/i.test(name);

/** Receivers write 0°, 0° while they have no fix. */
export const hasPosition = ({ latitude, longitude }: Sample): boolean =>
  Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180 && (latitude !== 0 || longitude !== 0);

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const kilometres = (metres: number): string => `${(metres / 1000).toFixed(2)} km`;
