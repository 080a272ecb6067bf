import { InputError } from "./errors.ts";
import { log } from "./math.ts";
import { fillNormal, integer, type Stream, uniform } from "./random.ts";

export type Typical = readonly [centre: number, spread: number];

/** Vectors of named numbers, each within its own closed bounds. A bound may be infinite. */
export interface Box {
  readonly kind: "box";
  readonly names: readonly string[];
  readonly low: readonly number[];
  readonly high: readonly number[];
  /** Where each entry mostly lies, for scaling a network's inputs. Without it, the bounds serve. */
  readonly typical?: readonly Typical[];
}

/** The whole numbers from 0 to `count - 1`. */
export interface Discrete {
  readonly kind: "discrete";
  readonly count: number;
}

export type Space = Box | Discrete;

/** A member of a space: a number for `Discrete`, a vector for `Box`. */
export type Action = number | ArrayLike<number>;

/** Bounds this far apart stand for "no bound", as Gymnasium's ±3.4e38, the largest 32-bit float, does. */
export const UNBOUNDED_WIDTH = 1e15;

/** The space's typical values if it has them. Otherwise real bounds map to ±1, and the rest stay unscaled. */
export const typicalOf = ({ low, high, typical }: Box): Typical[] =>
  low.map((bottom, i) => {
    const half = (high[i] - bottom) / 2;
    return typical?.[i] ?? (half > 0 && 2 * half < UNBOUNDED_WIDTH ? [bottom + half, half] : [0, 1]);
  });

/** How many numbers an action takes in a flat array. */
export const actionWidth = (space: Space): number => (space.kind === "box" ? space.names.length : 1);

/** The action in one row of a flat array. A vector is a copy, so an environment may keep it. */
export function actionAt(space: Space, actions: ArrayLike<number>, row: number): Action {
  if (space.kind !== "box") return actions[row];
  const action = new Array<number>(space.names.length);
  for (let i = 0; i < action.length; i++) action[i] = actions[row * action.length + i];
  return action;
}

/** Writes an action into one row of a flat array. */
export function writeAction(action: Action, actions: Float64Array, row: number): void {
  if (typeof action === "number") actions[row] = action;
  else actions.set(action, row * action.length);
}

/** Whether `box` was given all the lows and then all the highs, which for two entries looks like two pairs of bounds. */
function isGymnasiumForm(bounds: Record<string, readonly number[]>, second: unknown): boolean {
  if (typeof bounds === "number" || isVector(second)) return true;
  const { low, high } = bounds;
  return Boolean(low && high) && low.every((bound, i) => bound < high[i]) && (low[0] >= low[1] || high[0] >= high[1]);
}

/** A box from `{name: [low, high]}`, with its entries in the order written. */
export function box<Name extends string>(
  bounds: Record<Name, readonly [low: number, high: number]>,
  typical?: Record<Name, Typical>,
): Box {
  const entries = Object.entries(bounds) as [Name, readonly [number, number]][];
  if (!entries.every(([, pair]) => pair?.length === 2) || isGymnasiumForm(bounds, typical)) {
    throw new InputError("a box takes a name and two bounds for each entry, as in box({ x: [-1, 1], speed: [0, 20] })");
  }
  if (entries.length === 0) throw new InputError("a box needs at least one entry");
  for (const [name, [low, high]] of entries) {
    if (!(low <= high))
      throw new InputError(`the bounds of "${name}" must run from low to high, not ${low} to ${high}`);
  }
  return {
    kind: "box",
    names: entries.map(([name]) => name),
    low: entries.map(([, [low]]) => low),
    high: entries.map(([, [, high]]) => high),
    ...(typical && { typical: entries.map(([name]) => typical[name]) }),
  };
}

/** Gymnasium's discrete spaces may count from a `start`. Ours cannot, and to drop it would shift every action. */
export function refuseStart(space: unknown): void {
  const { start = 0 } = (space ?? {}) as { start?: unknown };
  if (start === 0) return;
  throw new InputError(`a discrete space always starts at 0, not at ${start}; add ${start} to the action in step()`);
}

/** The whole numbers from 0 to `count - 1`. */
export function discrete(count: number): Discrete;
export function discrete(count: number, options?: unknown, mappedList?: unknown): Discrete {
  if (!Number.isInteger(count) || count < 1) {
    throw new InputError(`a discrete space needs a whole count of at least 1, not ${count}`);
  }
  // In `counts.map(discrete)`, the second argument is only an index.
  if (!Array.isArray(mappedList)) refuseStart(typeof options === "number" ? { start: options } : options);
  return { kind: "discrete", count };
}

function sampleBetween(low: number, high: number, stream: Stream): number {
  if (high - low < Infinity) return uniform(stream, low, high);
  // The width of a box that ends at ±Number.MAX_VALUE is not a finite number, but half of it is.
  if (low > -Infinity && high < Infinity) return 2 * uniform(stream, low / 2, high / 2);
  if (low > -Infinity) return low - log(1 - stream());
  if (high < Infinity) return high + log(1 - stream());
  const draw = [0];
  fillNormal(stream, draw);
  return draw[0];
}

/** Uniform between finite bounds, exponential from a single bound, standard normal without bounds. */
export function sampleSpace(space: Discrete, stream: Stream): number;
export function sampleSpace(space: Box, stream: Stream): Float64Array;
export function sampleSpace(space: Space, stream: Stream): number | Float64Array;
export function sampleSpace(space: Space, stream: Stream): number | Float64Array {
  if (space.kind === "discrete") return integer(stream, space.count);
  return Float64Array.from(space.low, (low, i) => sampleBetween(low, space.high[i], stream));
}

const isVector = (value: unknown): value is ArrayLike<number> => Array.isArray(value) || ArrayBuffer.isView(value);

function shown(value: unknown): string {
  if (isVector(value)) return `an array of length ${value.length}`;
  if (typeof value === "object" && value !== null) return "an object";
  return typeof value === "string" ? JSON.stringify(value) : String(value);
}

/** Why `value` is outside `space`, as the end of a sentence about it; undefined for a member. */
export function whyOutside(space: Space, value: unknown): string | undefined {
  if (space.kind === "discrete") {
    if (typeof value === "number" && Number.isInteger(value) && value >= 0 && value < space.count) return undefined;
    return `must be a whole number from 0 to ${space.count - 1}, not ${shown(value)}`;
  }
  const { names, low, high } = space;
  if (!isVector(value) || value.length !== names.length) {
    return `must be an array [${names.join(", ")}], not ${shown(value)}`;
  }
  for (let i = 0; i < names.length; i++) {
    if (!Number.isFinite(value[i]) || value[i] < low[i] || value[i] > high[i]) {
      return `must have a finite "${names[i]}" from ${low[i]} to ${high[i]}, not ${shown(value[i])}`;
    }
  }
  return undefined;
}

export const contains = (space: Space, value: unknown): boolean => whyOutside(space, value) === undefined;
