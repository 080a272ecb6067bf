/** A spec's `arms`: named sets of changes to how a policy is trained. */
import { InputError } from "../../../env/core/errors.ts";
import { OWN_GAMES } from "../../games/index.ts";
import type { ResolvedSpec } from "../../store/spec.ts";

type Arms = ResolvedSpec["arms"];

/** Objects that make sense only whole. */
const WHOLE_FIELDS = [
  "reward",
  "startFrom",
  ...OWN_GAMES.flatMap(({ fileOptions = {} }) => Object.keys(fileOptions).map((path) => `environment.${path}`)),
];

function byPath(fields: object, prefix = ""): [string, unknown][] {
  return Object.entries(fields).flatMap(([key, value]): [string, unknown][] => {
    const isNested = value instanceof Object && !Array.isArray(value) && !WHOLE_FIELDS.includes(prefix + key);
    return isNested ? byPath(value, `${prefix}${key}.`) : [[prefix + key, value]];
  });
}

/** The arms with each change under its dotted path, so that it leaves the fields beside it as they are. */
export const flatArms = (arms: Arms): Arms =>
  arms && Object.fromEntries(Object.entries(arms).map(([name, arm]) => [name, Object.fromEntries(byPath(arm))]));

const overlap = (a: string, b: string): boolean => `${a}.`.startsWith(`${b}.`) || `${b}.`.startsWith(`${a}.`);

export function checkArms({ arms, grid, tune }: Pick<ResolvedSpec, "arms" | "grid" | "tune">): void {
  if (arms && tune) throw new InputError("a study cannot have arms; tune each arm in a study of its own");
  for (const [name, arm] of Object.entries(arms ?? {})) {
    for (const path of Object.keys(arm)) {
      if (/^(name|version|seeds|grid|arms|plugins|recipes|tune|evaluation)(\.|$)/.test(path)) {
        throw new InputError(`the arm "${name}" cannot change "${path}", which belongs to the whole run`);
      }
      const axis = Object.keys(grid).find((each) => overlap(each, path));
      if (axis) throw new InputError(`the arm "${name}" sets "${path}", and the grid varies "${axis}"; keep one`);
    }
  }
}
