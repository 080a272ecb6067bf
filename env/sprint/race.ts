import { z } from "zod";
import { InputError } from "../core/errors.ts";
import { createStream, uniform } from "../core/random.ts";
import { validate } from "../core/validate.ts";
import { DT, MAX_DELAY_SECONDS, type SprintConstants } from "./constants.ts";
import { obey } from "./control.ts";
import { type Keys, keysOf, type SprintInput } from "./input.ts";
import { modelOf, type SprintModel } from "./model.ts";
import { moveBoth, placeRider } from "./physics.ts";
import { POLICIES, SCRIPTS, type ScriptName } from "./policies.ts";
import { type Ledger, ledgerOf, type Placing, type Sprinter, ticksIn } from "./rider.ts";
import { drawPersonality, driveRival, RIVALS, RivalMind, type RivalName } from "./rival.ts";
import { Side, type SprintObservation, type SprintPolicy, type SprintView } from "./view.ts";

export const STARTS = ["lead", "follow"] as const;
export type Start = (typeof STARTS)[number];

export interface RaceOptions {
  seed?: number;
  /** A seeded rival, a scripted policy's name, or any policy. */
  rival?: RivalName | ScriptName | SprintPolicy;
  /** Your place at the start. */
  start?: Start;
  /** A factor on the rival's CP and peak power. */
  legs?: number;
  /** From 0 to 1: how much the seed varies the gap, speeds and lanes of the start. */
  jitter?: number;
  /** Seconds by which policies see the other rider late. */
  delay?: number;
  constants?: Partial<SprintConstants>;
}

export const raceFields = {
  rival: z
    .union([
      z.enum([...RIVALS, ...SCRIPTS]),
      z.custom<SprintPolicy>((rival) => typeof rival === "function", "must be a rival's name or a policy"),
    ])
    .default("standard"),
  start: z.enum(STARTS).default("lead"),
  legs: z.number().min(0.25).max(4).default(1),
  jitter: z.number().min(0).max(1).default(0),
  delay: z.number().min(0).max(MAX_DELAY_SECONDS).default(0),
};
const optionsSchema = z.strictObject({ seed: z.int().min(0).default(0), ...raceFields, constants: z.any().optional() });

/** What a policy must not read. */
export interface Hidden {
  readonly seed: number;
  /** The other rider, W′ and all. */
  readonly rival: Sprinter;
  /** A seeded rival's personality and state; null for a policy. */
  readonly mind: RivalMind | null;
}

/** Draws belong to the place at the start, not to you, so that swapping the riders swaps the race. */
function drawStart(seed: number, jitter: number, { constants }: SprintModel): (Placing & { coin: number })[] {
  const stream = createStream(seed, "start");
  const speed = constants.startSpeed + jitter * uniform(stream, -1.5, 1.5);
  return [0, -constants.followingGap - jitter * uniform(stream, -0.15, 2)].map((position) => ({
    position,
    speed: Math.max(speed + jitter * uniform(stream, -0.25, 0.25), constants.lowestSpeed),
    lane: jitter * uniform(stream, 0, 2),
    coin: stream(),
  }));
}

export class Race implements SprintView {
  done = false;
  readonly you: Sprinter;
  readonly coin: number;
  readonly hidden: Hidden;
  /** This race without `hidden`: what boards pass to a policy. */
  readonly view: SprintView;
  /** @internal */ readonly yourSide: Side;
  /** @internal */ readonly rivalSide: Side;
  /** @internal */ readonly rivalPolicy: SprintPolicy | null;
  /** @internal */ readonly reactionTicks: number;
  /** @internal */ readonly lastTick: number;
  /** @internal Seconds asked for and not yet ridden, since the engine takes whole steps. */ owedSeconds = 0;

  constructor(options: RaceOptions) {
    const { seed, rival, start, legs, jitter, delay } = validate(optionsSchema, options);
    const model = modelOf(options.constants);
    const places = drawStart(seed, jitter, model);
    const [yours, theirs] = start === "lead" ? places : places.reverse();
    const other = placeRider(model, theirs, legs);
    const isSeeded = rival === "standard" || rival === "patient";
    this.you = placeRider(model, yours);
    this.coin = yours.coin;
    this.hidden = { seed, rival: other, mind: isSeeded ? new RivalMind(drawPersonality(seed, rival)) : null };
    this.yourSide = new Side(this.you, other, yours.coin, ticksIn(delay));
    this.view = this.yourSide;
    this.rivalSide = new Side(other, this.you, theirs.coin, ticksIn(delay));
    this.rivalPolicy = isSeeded ? null : typeof rival === "string" ? POLICIES[rival] : rival;
    this.reactionTicks = ticksIn(model.constants.reactionSeconds);
    this.lastTick = Math.round(model.constants.timeLimit / DT);
  }

  get tick(): number {
    return this.yourSide.tick;
  }
  get time(): number {
    return this.yourSide.time;
  }
  get rival(): Placing {
    return this.yourSide.rival;
  }
  get lastInput(): Keys {
    return this.yourSide.lastInput;
  }
  get observation(): SprintObservation {
    return this.yourSide.observation;
  }
}

export const createRace = (options: RaceOptions = {}): Race => new Race(options);

function pressKeys(side: Side, input: SprintInput): void {
  if (input !== side.lastInput) side.lastInput = keysOf(input);
}

function closeLedger(rider: Sprinter, other: Sprinter, tick: number): void {
  const { distanceLeft, position, model } = rider;
  if (distanceLeft > 0) {
    // Out of time: the rest of the distance counts at the lowest speed.
    rider.ledger = ledgerOf(rider, tick * DT + distanceLeft / model.constants.lowestSpeed, false);
    return;
  }
  const lastPosition = rider.positionAt(tick - 1);
  if (lastPosition > other.positionAt(tick - 1)) rider.metresLed += distanceLeft;
  rider.ledger = ledgerOf(rider, (tick + distanceLeft / (position - lastPosition)) * DT, true);
}

function closeLedgers(race: Race): void {
  const { you, tick } = race;
  const { rival } = race.hidden;
  const isTimeUp = tick >= race.lastTick;
  if (you.ledger === null && (you.distanceLeft <= 0 || isTimeUp)) closeLedger(you, rival, tick);
  if (rival.ledger === null && (rival.distanceLeft <= 0 || isTimeUp)) closeLedger(rival, you, tick);
  race.done = you.ledger !== null && rival.ledger !== null;
}

/** One step of `DT` under your last keys. Both riders' orders come from the same state. */
export function tickRace(race: Race): void {
  const { you, yourSide, rivalSide, rivalPolicy } = race;
  const { rival, mind } = race.hidden;
  const seenTick = yourSide.tick - race.reactionTicks;
  obey(you, yourSide.lastInput, rival, seenTick);
  if (mind !== null) driveRival(mind, rival, you, yourSide.tick);
  else if (rivalPolicy !== null) {
    pressKeys(rivalSide, rivalPolicy(rivalSide));
    obey(rival, rivalSide.lastInput, you, seenTick);
  }

  const tick = ++yourSide.tick;
  rivalSide.tick = tick;
  if (you.position >= rival.position) moveBoth(you, rival, tick);
  else moveBoth(rival, you, tick);
  if (you.position >= you.finishLine || rival.position >= you.finishLine || tick >= race.lastTick) closeLedgers(race);
}

/** Holds `input` for `seconds`. The engine takes whole steps and carries the rest, so frame rates change nothing. */
export function stepRace(race: Race, seconds: number, input: SprintInput): void {
  pressKeys(race.yourSide, input);
  if (seconds === DT) {
    if (!race.done) tickRace(race);
  } else playFor(race, seconds);
}

function playFor(race: Race, seconds: number): void {
  if (typeof seconds !== "number" || !(seconds >= 0))
    throw new InputError(`a race steps by a number of seconds, not by "${seconds}"`);
  for (race.owedSeconds += seconds; !race.done && race.owedSeconds >= DT - 1e-9; race.owedSeconds -= DT) tickRace(race);
}

export interface RaceSummary {
  /** The rival's time less yours, in seconds. Null while the race is under way. */
  margin: number | null;
  /** A dead heat is not a win. */
  won: boolean;
  you: Ledger;
  rival: Ledger;
}

/** Of a race that is done. */
export const marginOf = ({ you, hidden }: Race): number =>
  (hidden.rival.ledger?.time as number) - (you.ledger?.time as number);

export function summary(race: Race): RaceSummary {
  const margin = race.done ? marginOf(race) : null;
  const [you, rival] = [race.you, race.hidden.rival].map((rider) => rider.ledger ?? ledgerOf(rider, null, false));
  return { margin, won: margin !== null && margin > 0, you, rival };
}

/** Rides what is left of the race, showing the policy only its view. */
export function finishRace(race: Race, policy: SprintPolicy): Race {
  while (!race.done) stepRace(race, DT, policy(race.view));
  return race;
}
