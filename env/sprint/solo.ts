import { z } from "zod";
import { validate } from "../core/validate.ts";
import { DT, type SprintConstants } from "./constants.ts";
import { obey } from "./control.ts";
import { keysOf, type SprintInput } from "./input.ts";
import { modelOf } from "./model.ts";
import { aim, move, placeRider } from "./physics.ts";
import { type Ledger, ledgerOf, type Sprinter } from "./rider.ts";

export interface SoloOptions {
  /** Position, lane and speed at the start. The height of that lane is free. */
  p0?: number;
  u0?: number;
  v0?: number;
  /** Metres of track to ride. */
  distance: number;
  /** Keys to hold throughout, or a function that gives them at each tick. */
  plan?: SprintInput | ((rider: Readonly<Sprinter>, seconds: number) => SprintInput);
  constants?: Partial<SprintConstants>;
}

/** One rider, with no rival and no slipstream: for questions about the track. */
export function runSolo({ plan = {}, constants, ...start }: SoloOptions): Ledger & { time: number } {
  const model = modelOf(constants);
  const startSchema = z.strictObject({
    p0: z.number().default(0),
    u0: z.number().min(0).max(model.constants.trackWidth).default(0),
    v0: z.number().min(model.constants.lowestSpeed).max(50).default(model.constants.startSpeed),
    distance: z.number().positive().max(100_000),
  });
  const { p0, u0, v0, distance } = validate(startSchema, start);
  const rider = placeRider(model, { position: p0, lane: u0, speed: v0 });
  rider.finishLine = p0 + distance;
  for (let tick = 0; ; tick++) {
    const metresLeft = rider.distanceLeft;
    obey(rider, keysOf(typeof plan === "function" ? plan(rider, tick * DT) : plan), null, tick);
    aim(rider);
    const share = metresLeft / (rider.nextPosition - rider.position);
    move(rider, tick + 1);
    if (share <= 1) return { ...ledgerOf(rider, null, true), time: (tick + share) * DT };
  }
}
