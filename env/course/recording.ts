/** One point of a file. Whatever the file leaves out is NaN. */
export interface Sample {
  latitude: number;
  longitude: number;
  elevation: number;
  /** Metres from the start. */
  distance: number;
  seconds: number;
  /** Changes wherever the file says that the recording was interrupted. */
  segment: number;
}

/** What a reader finds in a file, before any repair. */
export interface Recording {
  name?: string;
  samples: Sample[];
  /** The distances were written as the course itself, so they outrank the positions. */
  distanceIsAuthored?: boolean;
  warnings: string[];
}

export const emptySample = (segment: number): Sample => ({
  latitude: NaN,
  longitude: NaN,
  elevation: NaN,
  distance: NaN,
  seconds: NaN,
  segment,
});

/** Receivers write 0°, 0° while they have no fix. */
export const hasPosition = ({ latitude, longitude }: Sample): boolean =>
  Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180 && (latitude !== 0 || longitude !== 0);

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;

export const kilometres = (metres: number): string => `${(metres / 1000).toFixed(2)} km`;
