import type { Episode } from "../core/episode.ts";
import { clamp, square } from "../core/math.ts";
import { rideTo } from "./engine.ts";
import type { PacingOptions } from "./environment.ts";
import { ghostTimeAt } from "./ghost.ts";
import { PACING_OBSERVATIONS, writeObservation } from "./observation.ts";
import { Ride } from "./ride.ts";
import { scoreRide } from "./score.ts";
import { drawSetting } from "./setting.ts";

/** A second's worth of CP saves about a third of a second on the flat, and nearly a whole one on a climb. */
const SECONDS_SAVED_PER_SECOND_OF_CP = 0.6;

const [W_PRIME, W_PRIME_SECONDS, SPEED, CP_PER_KG] = (["wPrime", "wPrimeSeconds", "speed", "cpPerKg"] as const).map(
  (name) => PACING_OBSERVATIONS.indexOf(name),
);

/** Roughly the time that the rider's W′ and momentum will yet save, so that spending them costs at once. */
function storedEnergySeconds(rows: Float64Array, at: number): number {
  const secondsOfCp =
    rows[at + W_PRIME] * rows[at + W_PRIME_SECONDS] + square(rows[at + SPEED]) / (2 * rows[at + CP_PER_KG]);
  return SECONDS_SAVED_PER_SECOND_OF_CP * secondsOfCp;
}

/** The rides of `Pacing-v1`, one after another. Its shaping is that of `withShaping`, with the stored energy as Φ. */
export class PacingEpisode implements Episode {
  /** Undefined before the first start. */
  ride: Ride | undefined = undefined;
  reward = 0;
  terminated = false;
  readonly truncated = false;
  /** The seconds gained on the ghost so far. */
  score = 0;
  #potential = 0;
  readonly #options: PacingOptions;

  constructor(options: PacingOptions) {
    this.#options = options;
  }

  start(raceSeed: number, out: Float64Array, at: number): void {
    const { blocks, stepSeconds } = this.#options;
    this.ride = new Ride({ ...drawSetting(this.#options, raceSeed), blocks, stepSeconds });
    this.score = 0;
    writeObservation(this.ride, out, at);
    this.#potential = storedEnergySeconds(out, at);
  }

  step(action: number, out: Float64Array, at: number): void {
    const { actions, levels, shaping } = this.#options;
    const ride = this.ride as Ride;
    const watts = actions === "levels" ? levels[action] * ride.announced.cp : action;
    rideTo(ride, clamp(watts, 0, ride.rider.maxPower), ride.edges[ride.block]);
    const secondsGained = ride.done ? scoreRide(ride) : ghostTimeAt(ride.ghost, ride.distance) - ride.time;
    this.reward = secondsGained - this.score;
    this.score = secondsGained;
    this.terminated = ride.done;
    writeObservation(ride, out, at);
    if (!shaping) return;
    const potential = ride.done ? 0 : storedEnergySeconds(out, at);
    this.reward = this.reward + (shaping === true ? 1 : shaping.discount) * potential - this.#potential;
    this.#potential = potential;
  }
}
