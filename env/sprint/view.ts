/** What a policy is shown of a race. Nothing that it writes there reaches the engine. */
import { exposeReadOnly } from "../core/read-only.ts";
import type { Keys, SprintInput } from "./input.ts";
import type { SprintObservation } from "./observation.ts";
import type { Placing, Sprinter } from "./rider.ts";
import type { Side } from "./side.ts";

/** All that a policy may know. `you` is always the rider that it controls. */
export interface SprintView {
  readonly tick: number;
  readonly time: number;
  readonly you: Readonly<Sprinter>;
  readonly rival: Readonly<Placing>;
  readonly lastInput: Keys;
  /** A number from 0 to 1, drawn for this rider and this race. */
  readonly coin: number;
  readonly observation: SprintObservation;
}

export type SprintPolicy = (race: SprintView) => SprintInput;

class RiderView {
  readonly #rider: Sprinter;

  static readonly #FIELDS = exposeReadOnly<RiderView>("you", {
    position: (view) => view.#rider.position,
    speed: (view) => view.#rider.speed,
    lane: (view) => view.#rider.lane,
    height: (view) => view.#rider.height,
    wPrimeLeft: (view) => view.#rider.wPrimeLeft,
    power: (view) => view.#rider.power,
    draft: (view) => view.#rider.draft,
    distanceLeft: (view) => view.#rider.distanceLeft,
  });

  constructor(rider: Sprinter) {
    this.#rider = rider;
    Object.defineProperties(this, RiderView.#FIELDS);
  }

  /** The scripts steer by its constants, which are frozen. */
  get model(): Pick<Sprinter["model"], "constants"> {
    return { constants: this.#rider.constants };
  }
}

class RaceView {
  readonly #side: Side;
  readonly #you: RiderView;

  // `rival` and `observation` are copies, made afresh for each look.
  static readonly #FIELDS = exposeReadOnly<RaceView>("race", {
    tick: (view) => view.#side.tick,
    time: (view) => view.#side.time,
    you: (view) => view.#you,
    rival: (view) => view.#side.rival,
    lastInput: (view) => view.#side.lastInput,
    coin: (view) => view.#side.coin,
    observation: (view) => view.#side.observation,
  });

  constructor(side: Side) {
    this.#side = side;
    this.#you = new RiderView(side.you);
    Object.defineProperties(this, RaceView.#FIELDS);
  }
}

export const viewOf = (side: Side): SprintView => new RaceView(side) as unknown as SprintView;
