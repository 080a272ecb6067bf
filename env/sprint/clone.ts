/** Copies of a race: exact ones, and ones in which all that you cannot see is drawn anew. */
import { InputError } from "../core/errors.ts";
import { exp } from "../core/math.ts";
import { createStream, indexByWeight, type Stream } from "../core/random.ts";
import { DT, type SprintConstants, TICKS_PER_DECISION } from "./constants.ts";
import { press } from "./input.ts";
import { drawOpponents, withLegs } from "./legs.ts";
import { placeRider } from "./physics.ts";
import { Race, tickRace } from "./race.ts";
import { MEMORY_TICKS, type Placing, type Sprinter, ticksIn } from "./rider.ts";
import type { RaceSetup } from "./setup.ts";
import { type Efforts, effortsOf, extendTrail, rideEfforts, type Trail } from "./trail.ts";
import type { SprintPolicy } from "./view.ts";

export interface CloneOptions {
  /**
   * A seed, from which to draw anew all that you cannot see: the rival's coin, personality and drawn legs, and what it
   * has done since you last saw it. Its W′ is worked out from how it rode.
   */
  redraw?: number;
  /** A policy to ride on in the rival's place. */
  rival?: SprintPolicy;
}

/** The legs that are drawn for each one that is kept. */
const CANDIDATE_LEGS = 200;

function copyYourPart(copy: Race, race: Race): void {
  copy.you.copyFrom(race.you);
  copy.yourSide.copyFrom(race.yourSide);
  copy.owedSeconds = race.owedSeconds;
}

function copyOf(race: Race, setup: RaceSetup): Race {
  const { rival, mind } = race.hidden;
  const copy = new Race({ ...setup, riderConstants: [race.you.constants, rival.constants] });
  copyYourPart(copy, race);
  copy.hidden.rival.copyFrom(rival);
  copy.rivalSide.copyFrom(race.rivalSide);
  if (mind) copy.hidden.mind?.copyFrom(mind);
  copy.trail = race.trail?.slice() ?? null;
  copy.done = race.done;
  return copy;
}

/** Draws legs that you might meet, and keeps one, with a chance in proportion to how well it explains the efforts. */
function judgeLegs({ constants, model }: Sprinter, efforts: Efforts, stream: Stream): Readonly<SprintConstants> {
  const candidates = drawOpponents(stream, constants, CANDIDATE_LEGS);
  const fits = candidates.map((legs) => rideEfforts(efforts, legs, model).logLikelihood);
  const best = Math.max(...fits);
  const weights = fits.map((fit) => ({ weight: exp(fit - best) }));
  return withLegs(model.constants, candidates[indexByWeight(stream, weights)]);
}

/** Where a rider was at `tick`. Before its memory begins, it is taken to have held its speed. */
function placingAt(rider: Sprinter, tick: number, now: number): Placing {
  const known = Math.max(tick, now - MEMORY_TICKS + 1);
  const speed = rider.speedAt(known);
  return { position: rider.positionAt(known) - speed * (known - tick) * DT, speed, lane: rider.laneAt(known) };
}

function moveTo(rider: Sprinter, { position, speed, lane }: Placing): void {
  rider.position = position;
  rider.speed = speed;
  rider.lane = rider.nextLane = lane;
}

/** Puts `rider` where `original` was at `then`, with its memory of that moment and nothing else. */
function rewind(rider: Sprinter, original: Sprinter, then: number, now: number, strength = 1): void {
  const { model, constants } = rider;
  const placing = placingAt(original, then, now);
  rider.copyFrom(placeRider(model, placing, { constants, strength }));
  for (let tick = then - MEMORY_TICKS + 1; tick <= then; tick++) {
    moveTo(rider, placingAt(original, tick, now));
    rider.remember(tick);
  }
}

/** Reads nothing of the rival but its path up to the last tick that you have seen, and legs that are no secret. */
function redrawn(race: Race, setup: RaceSetup, trail: Trail, seed: number): Race {
  const { model, legs: strength } = setup;
  const stream = createStream(seed, "redraw");
  const now = race.tick;
  const then = Math.max(now - ticksIn(setup.delay), 0);
  const efforts = effortsOf(trail, "rival", then, model);
  const hasSecretLegs = setup.riders === "drawn" && !setup.showsLegs;
  const constants = hasSecretLegs ? judgeLegs(race.you, efforts, stream) : race.hidden.rival.constants;
  const coins: [number, number] = setup.start === "lead" ? [race.coin, stream()] : [stream(), race.coin];
  const copy = new Race({ ...setup, seed, coins, riderConstants: [race.you.constants, constants] });

  const { you, rivalSide } = copy;
  const { rival } = copy.hidden;
  rewind(you, race.you, then, now);
  rewind(rival, race.hidden.rival, then, now, strength);
  const legs = { ...constants, cp: rival.cp, peakPower: rival.peakPower };
  const { wPrimeLeft, effort } = rideEfforts(efforts, legs, model);
  Object.assign(rival, { wPrimeLeft, hasComeDown: efforts.hasComeDown });
  if (rival.distanceLeft <= 0) rival.ledger = race.hidden.rival.ledger;
  // What the rival would have made of your ride. The one look gives it your energy, from which its next look counts.
  rivalSide.tick = then - (then % TICKS_PER_DECISION);
  rivalSide.watch();
  const yours = effortsOf(trail, "you", Math.max(rivalSide.tick - ticksIn(setup.delay), 0), model);
  const { power, highestPower, overdrawn } = rideEfforts(yours, legs, model);
  Object.assign(rivalSide.matching, { power, highestPower, wPrimeLeft: overdrawn });
  rivalSide.lastInput = press(effort, Math.sign(rival.lane - rival.laneAt(then - 1)));
  rivalSide.tick = copy.yourSide.tick = then;
  copy.trail = trail.slice(0, 6 * (efforts.wattsPerKg.length + 1));

  // The rival rides the unseen ticks again, while you are held to the path that you took.
  for (let tick = then; tick < now && !copy.done; tick++) {
    moveTo(you, placingAt(race.you, tick, now));
    tickRace(copy);
  }
  copyYourPart(copy, race);
  rivalSide.tick = now;
  copy.done = you.ledger !== null && rival.ledger !== null;
  while (copy.trail.length < trail.length) extendTrail(copy.trail, you, rival);
  return copy;
}

/**
 * Copies a race. The copy and the race are independent, and under the same keys they ride on to the same bits. What a
 * rival policy remembers in variables of its own is not copied.
 *
 * @param race One from `createRace`, or a clone of one. A policy's view is not enough.
 * @param options With `redraw`, the copy is instead one of the races that you might be in, for all that you have seen.
 */
export function cloneRace(race: Race, { redraw, rival }: CloneOptions = {}): Race {
  if (!(race instanceof Race))
    throw new InputError("cloneRace needs a race from createRace, not a policy's view of one");
  const setup = rival ? { ...race.setup, rival } : race.setup;
  if (redraw === undefined) return copyOf(race, setup);
  if (!Number.isInteger(redraw) || redraw < 0) throw new InputError(`redraw is a seed, a whole number, not ${redraw}`);
  return race.done ? copyOf(race, setup) : redrawn(race, setup, race.trail as Trail, redraw);
}
