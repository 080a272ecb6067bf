import { InputError } from "../core/errors.ts";

/** The keys. With neither `gas` nor `ease`, a rider holds the wheel in front, or the speed if nobody is there. */
export interface SprintInput {
  /** All that the legs have. It overrules `ease`. */
  readonly gas?: boolean;
  /** No power. */
  readonly ease?: boolean;
  /** −1 down the track, 0 to hold the lane, 1 up. */
  readonly lane?: number;
}

export type Keys = Required<SprintInput>;

/** The nine key combinations, in the order of the environments' actions: hold, gas and ease, each level, down and up. */
export const KEYS: readonly Keys[] = Object.freeze(
  [0, 1, 2].flatMap((effort) =>
    [0, -1, 1].map((lane) => Object.freeze({ gas: effort === 1, ease: effort === 2, lane })),
  ),
);

export const actionOf = ({ gas, ease, lane }: SprintInput): number =>
  (gas ? 3 : ease ? 6 : 0) + (lane === -1 ? 1 : lane === 1 ? 2 : 0);

export type Effort = "hold" | "gas" | "ease";
const EFFORT_ROWS = { hold: 0, gas: 3, ease: 6 };

/** The keys for an effort and a way to steer: −1 down, 0 or 1 up. */
export const press = (effort: Effort, steer: number): Keys => KEYS[EFFORT_ROWS[effort] + (steer < 0 ? 1 : 2 * steer)];

const isKeyState = (value: unknown): boolean =>
  value === true || value === false || value === undefined || value === 0 || value === 1;

const shown = (value: unknown): string => {
  if (typeof value === "function") return "a function";
  return typeof value === "string" || typeof value === "object" ? JSON.stringify(value) : String(value);
};

function faultIn(input: SprintInput): string | undefined {
  if (typeof input !== "object" || input === null) return shown(input);
  if (input instanceof Promise) return "a promise";
  if (Array.isArray(input)) return "an array";
  for (const key in input) if (key !== "gas" && key !== "ease" && key !== "lane") return `the key "${key}"`;
  const { gas, ease, lane } = input;
  if (!isKeyState(gas)) return `gas ${shown(gas)}`;
  if (!isKeyState(ease)) return `ease ${shown(ease)}`;
  if (lane === undefined || lane === 0 || lane === 1 || lane === -1) return undefined;
  return `lane ${shown(lane)}`;
}

/** The member of `KEYS` that an input means. */
export function keysOf(input: SprintInput): Keys {
  if (input && input === KEYS[actionOf(input)]) return input as Keys;
  const fault = faultIn(input);
  if (fault) throw new InputError(`an input is { gas: boolean, ease: boolean, lane: -1, 0 or 1 }, not ${fault}`);
  return KEYS[actionOf(input)];
}
