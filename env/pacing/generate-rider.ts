import { createStream, uniform } from "../core/random.ts";
import { DEFAULT_RIDER, type Rider } from "./rider.ts";

/** No generated rider's `maxPower` is higher. */
export const MAX_GENERATED_WATTS = 1800;
const BIKE_KG = 8;
const MAX_CP_WATTS = 450;

/**
 * A made-up rider, from a club amateur to a professional. Only what `Pacing-v1` observes varies: the road
 * surface, the air and the rules keep their defaults.
 */
export function generateRider(seed: number): Rider {
  const stream = createStream(seed, "rider");
  const bodyKg = uniform(stream, 52, 90);
  const ability = stream();
  const cp = Math.round(bodyKg * (2.8 + ability * (Math.min(6, MAX_CP_WATTS / bodyKg) - 2.8)));
  // Larger riders meet more air, and stronger ones tend to have the better position.
  const cda = (0.38 - 0.14 * ability) * Math.sqrt(bodyKg / 72) * uniform(stream, 0.88, 1.12);
  return {
    ...DEFAULT_RIDER,
    mass: Math.round(bodyKg + BIKE_KG),
    cda: Math.round(cda * 1000) / 1000,
    cp,
    wPrime: 100 * Math.round((bodyKg * uniform(stream, 180, 360)) / 100),
    maxPower: Math.min(Math.round(cp * uniform(stream, 3, 4.5)), MAX_GENERATED_WATTS),
  };
}
