import { z } from "zod";
import { InputError } from "../core/errors.ts";
import { createStream, uniform } from "../core/random.ts";
import { validate } from "../core/validate.ts";
import {
  DT,
  FAIR,
  MAX_DELAY_SECONDS,
  RULES,
  type Rules,
  type SprintConstants,
  TICKS_PER_DECISION,
} from "./constants.ts";
import { obey } from "./control.ts";
import type { FairMind } from "./fair/mind.ts";
import { type Keys, keysOf, type SprintInput } from "./input.ts";
import { modelOf, type SprintModel } from "./model.ts";
import type { SprintObservation } from "./observation.ts";
import { moveBoth, placeRider } from "./physics.ts";
import { POLICIES, SCRIPTS, type ScriptName } from "./policies.ts";
import { type Ledger, ledgerOf, type Placing, type Sprinter, ticksIn } from "./rider.ts";
import { driveRival, type RivalMind } from "./rival.ts";
import { type RowPolicy, rowPolicyKeys, rowPolicyOf } from "./row-policy.ts";
import { isSeeded, mindOf, SEEDED_RIVALS, type SeededRival } from "./seeded.ts";
import { Side } from "./side.ts";
import { type SprintPolicy, type SprintView, viewOf } from "./view.ts";

export const STARTS = ["lead", "follow"] as const;
export type Start = (typeof STARTS)[number];

export interface RaceOptions {
  seed?: number;
  /** By default the original ones. */
  rules?: Rules;
  /** A seeded rival, a scripted policy's name, or any policy. */
  rival?: SeededRival | ScriptName | SprintPolicy;
  /** Your place at the start. */
  start?: Start;
  /** A factor on the rival's CP and peak power. */
  legs?: number;
  /** From 0 to 1: how much the seed varies the gap, speeds and lanes of the start. The fair rules make it 1. */
  jitter?: number;
  /** Seconds by which policies see the other rider late. The fair rules make it at least 0.2. */
  delay?: number;
  constants?: Partial<SprintConstants>;
  /** The coins of the rider who leads and of the one who follows. The seed's own can be worked out from each other. */
  coins?: [number, number];
}

/** A rival that can ride under these rules. */
export const rivalSchema = (rules: Rules) =>
  z.union([
    z.enum([...SEEDED_RIVALS[rules], ...SCRIPTS[rules]]),
    z.custom<SprintPolicy>((rival) => typeof rival === "function", "must be a rival's name or a policy"),
  ]);

export const raceFields = {
  rules: z.enum(RULES).default("original"),
  rival: rivalSchema("fair").default("standard"),
  start: z.enum(STARTS).default("lead"),
  legs: z.number().min(0.25).max(4).default(1),
  jitter: z.number().min(0).max(1).default(0),
  delay: z.number().min(0).max(MAX_DELAY_SECONDS).default(0),
};
const coinSchema = z.number().min(0).lt(1);
const optionsSchema = z.strictObject({
  seed: z.int().min(0).default(0),
  ...raceFields,
  constants: z.any().optional(),
  coins: z.tuple([coinSchema, coinSchema]).optional(),
});

/** A race's options, checked and complete. */
export interface RaceSetup
  extends Required<Omit<RaceOptions, "constants" | "rival" | "coins">>,
    Pick<RaceOptions, "coins"> {
  /** Null for a rider whose keys the caller sets. */
  rival: NonNullable<RaceOptions["rival"]> | null;
  model: SprintModel;
  /** The rival's own model, to give it other legs. Its track and rules must be those of `model`. */
  rivalModel?: SprintModel;
  /** The rival's own delay. `delay` is then yours alone. */
  rivalDelay?: number;
}

/** Checks `options` once, for a caller that starts many races with them. */
export function setUpRace(options: RaceOptions): RaceSetup {
  const { constants, ...setup } = validate(optionsSchema, options);
  const { rules, rival, delay } = setup;
  const model = modelOf(constants, rules);
  if (rules === "fair") return { ...setup, model, jitter: 1, delay: Math.max(delay, FAIR.reactionSeconds) };
  if (typeof rival === "string" && ![...SEEDED_RIVALS.original, ...SCRIPTS.original].includes(rival)) {
    throw new InputError(`the rival "${rival}" rides only the fair rules`);
  }
  return { ...setup, model };
}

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
  readonly rules: Rules;
  #view: SprintView | undefined;
  /** @internal */ readonly yourSide: Side;
  /** @internal */ readonly rivalSide: Side;
  /** @internal */ readonly rivalPolicy: SprintPolicy | null;
  /** @internal Runs in place of `rivalPolicy`. */ readonly rivalRowPolicy: RowPolicy | null;
  /** @internal */ readonly rivalView: SprintView | null;
  /** @internal How late a rider who presses no key follows a wheel. */ readonly reactionTicks: number;
  /** @internal */ readonly rivalReactionTicks: number;
  /** @internal */ readonly lastTick: number;
  /** @internal Seconds asked for and not yet ridden, since the engine takes whole steps. */ owedSeconds = 0;

  /** @internal A `finished` race gives up its riders' memories, so that a batch makes them only once. */
  constructor(
    { seed, rules, rival, start, legs, jitter, delay, model, rivalModel = model, rivalDelay = delay, coins }: RaceSetup,
    finished?: Race,
  ) {
    const places = drawStart(seed, jitter, model);
    if (coins) [places[0].coin, places[1].coin] = coins;
    const [yours, theirs] = start === "lead" ? places : places.reverse();
    const other = placeRider(rivalModel, theirs, { strength: legs, memory: finished?.hidden.rival.memory });
    this.rules = rules;
    this.you = placeRider(model, yours, { memory: finished?.you.memory });
    this.coin = yours.coin;
    this.hidden = { seed, rival: other, mind: isSeeded(rival) ? mindOf(rival, seed, rules) : null };
    this.yourSide = new Side(this.you, other, yours.coin, ticksIn(delay));
    this.rivalSide = new Side(other, this.you, theirs.coin, ticksIn(rivalDelay));
    this.rivalPolicy = isSeeded(rival) ? null : typeof rival === "string" ? POLICIES[rival] : rival;
    this.rivalRowPolicy = this.rivalPolicy && rowPolicyOf(this.rivalPolicy, model.isFair);
    this.rivalView = this.rivalPolicy && !this.rivalRowPolicy ? viewOf(this.rivalSide) : null;
    this.reactionTicks = ticksIn(model.isFair ? delay : model.constants.reactionSeconds);
    this.rivalReactionTicks = model.isFair ? ticksIn(rivalDelay) : this.reactionTicks;
    this.lastTick = Math.round(model.constants.timeLimit / DT);
  }

  /** This race without `hidden`, and read-only: what boards pass to a policy. */
  get view(): SprintView {
    this.#view ??= viewOf(this.yourSide);
    return this.#view;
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

export const createRace = (options: RaceOptions = {}): Race => new Race(setUpRace(options));

/** The fair rules read the keys ten times a second, and ignore whatever is pressed in between. */
const readsKeys = ({ you, tick }: Pick<Side, "you" | "tick">): boolean =>
  !you.model.isFair || tick % TICKS_PER_DECISION === 0;

function pressKeys(side: Side, input: SprintInput): void {
  if (input !== side.lastInput && readsKeys(side)) side.lastInput = keysOf(input);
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

function closeLedgers(race: Race, tick: number): void {
  const { you } = race;
  const { rival } = race.hidden;
  const isTimeUp = tick >= race.lastTick;
  if (you.ledger === null && (you.distanceLeft <= 0 || isTimeUp)) closeLedger(you, rival, tick);
  if (rival.ledger === null && (rival.distanceLeft <= 0 || isTimeUp)) closeLedger(rival, you, tick);
  race.done = you.ledger !== null && rival.ledger !== null;
}

const ticksToNext = (period: number, tick: number): number => period - (tick % period);

/** Lets the rival decide, if it is due to. Gives the ticks for which that decision stands. */
function askRival(race: Race): number {
  const { you, tick, rivalSide, rivalPolicy, rivalRowPolicy } = race;
  const { rival, mind } = race.hidden;
  if (rivalRowPolicy !== null) {
    pressKeys(rivalSide, rowPolicyKeys(rivalRowPolicy, rivalSide));
    return ticksToNext(rivalRowPolicy.ticksPerDecision, tick);
  }
  if (rivalPolicy !== null) pressKeys(rivalSide, rivalPolicy(race.rivalView as SprintView));
  else if (mind !== null && !you.model.isFair) driveRival(mind, rival, you, tick);
  else {
    if (mind !== null && readsKeys(rivalSide)) {
      rivalSide.lastInput = (mind as FairMind).decide(rival, you, tick, race.rivalReactionTicks);
    }
    return ticksToNext(TICKS_PER_DECISION, tick);
  }
  return 1;
}

/** Steps of `DT` up to `endTick`, in which nobody decides anything. Both riders' orders come from the same state. */
function rideUntil(race: Race, endTick: number): void {
  const { you, yourSide, rivalSide, reactionTicks, rivalReactionTicks, lastTick } = race;
  const { rival, mind } = race.hidden;
  const yourKeys = yourSide.lastInput;
  // The original rules' seeded rivals press no keys: they give their own orders.
  const rivalKeys = mind === null || you.model.isFair ? rivalSide.lastInput : null;
  let { tick } = yourSide;
  while (tick < endTick && !race.done) {
    obey(you, yourKeys, rival, tick - reactionTicks);
    if (rivalKeys !== null) obey(rival, rivalKeys, you, tick - rivalReactionTicks);
    const youLead = you.position >= rival.position;
    moveBoth(youLead ? you : rival, youLead ? rival : you, ++tick);
    if (you.position >= you.finishLine || rival.position >= you.finishLine || tick >= lastTick)
      closeLedgers(race, tick);
  }
  yourSide.tick = rivalSide.tick = tick;
}

/** Rides `ticks` ticks under your last keys, or to the end of the race. */
export function tickRace(race: Race, ticks = 1): void {
  const endTick = race.tick + ticks;
  while (race.tick < endTick && !race.done) rideUntil(race, Math.min(race.tick + askRival(race), endTick));
}

/** Presses one of `KEYS` now, if the rules read it, and then rides `ticks` ticks, or to the end of the race. */
export function holdKeys(race: Race, keys: Keys, ticks: number): void {
  if (readsKeys(race.yourSide)) race.yourSide.lastInput = keys;
  tickRace(race, ticks);
}

/** Holds `input` for `seconds`. The engine takes whole steps and carries the rest, so frame rates change nothing. */
export function stepRace(race: Race, seconds: number, input: SprintInput): void {
  pressKeys(race.yourSide, input);
  if (seconds === DT) tickRace(race);
  else playFor(race, seconds, input);
}

function playFor(race: Race, seconds: number, input: SprintInput): void {
  if (typeof seconds !== "number" || !(seconds >= 0))
    throw new InputError(`a race steps by a number of seconds, not by "${seconds}"`);
  for (race.owedSeconds += seconds; !race.done && race.owedSeconds >= DT - 1e-9; race.owedSeconds -= DT) {
    pressKeys(race.yourSide, input);
    tickRace(race);
  }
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
  const rowPolicy = rowPolicyOf(policy, race.you.model.isFair);
  if (rowPolicy === null) while (!race.done) stepRace(race, DT, policy(race.view));
  else {
    const ticks = rowPolicy.ticksPerDecision;
    while (!race.done) holdKeys(race, rowPolicyKeys(rowPolicy, race.yourSide), ticksToNext(ticks, race.tick));
  }
  return race;
}
