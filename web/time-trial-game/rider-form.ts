import { percent } from "../../env/core/format.ts";
import type { Race, RealismChoice } from "../../env/pacing/realism.ts";
import { DEFAULT_BRAKING } from "../../env/pacing/road.ts";
import { type Figure, type Figures, readFigures, unitsOf } from "../../planning/figures.ts";
import { underTypedAir } from "../../planning/forecast.ts";
import { impliedBy } from "../../planning/given.ts";
import { byId } from "../browser/page.ts";
import { bindCheckbox, bindField, type Field, listen, listOf, showHtml } from "./dom.ts";
import type { Game } from "./game.ts";
import { labelOf, ownRiderIn } from "./setup.ts";

const EXAMPLES: Partial<Record<Figure, string>> = {
  ftp: "",
  twentyMinutePower: "",
  weight: "or as 165 lb",
  height: `or as 5'11"`,
};

/** A number that the user did not give is the placeholder of an empty field. One typed with a unit shows in SI units. */
function bindRiderField(game: Game, input: Field): void {
  const field = input.name as Figure;
  const isMenu = input instanceof HTMLSelectElement;
  // An intensity takes the place of a given cap, so a given value is read from the rider too.
  const inForce = (): Figures => ({ units: game.units, ...game.setup.fields, ...game.rider });
  const read = (): string => (isMenu || field in game.setup.fields ? String(inForce()[field] ?? "") : "");
  const draw = bindField(input, read, (value) => {
    const typed = value === undefined ? {} : { [field]: value };
    const figure = readFigures(typed, labelOf);
    game.changeRider(({ fields: { [field]: _old, ...others } }) => ({
      fields: { ...impliedBy(figure), ...unitsOf(typed), ...underTypedAir(others, figure), ...figure },
    }));
  });
  game.onAndNow("setup", () => {
    const assumed = { ...(game.rider.cornering && { braking: DEFAULT_BRAKING }), ...inForce() };
    if (!isMenu) input.placeholder = String(assumed[field] ?? EXAMPLES[field] ?? "off");
    // A file may bring an unlock level that the menu lacks.
    else if (![...input.options].some(({ value }) => value === read())) {
      input.add(new Option(percent(Number(read()), 0), read()));
    }
    draw();
  });
}

export function setUpRiderForm(game: Game): void {
  for (const input of byId("rider").querySelectorAll<Field>("[name]")) bindRiderField(game, input);
  const choose = (changes: RealismChoice): void =>
    game.changeRider(({ realism }) => ({ realism: { ...realism, ...changes } }));
  const drawRealistic = bindCheckbox(
    "realistic",
    () => game.setup.realism.realistic === true,
    (realistic) => choose({ realistic }),
  );
  const drawIntensity = bindField(
    byId<HTMLInputElement>("intensity"),
    () => String(game.setup.realism.intensity ?? ""),
    (intensity) => choose({ intensity, race: undefined } as RealismChoice),
  );
  const drawRace = bindField(
    byId<HTMLSelectElement>("race-kind"),
    () => game.setup.realism.race ?? (game.setup.realism.intensity ? "" : "time-trial"),
    (race) => choose({ race: race as Race, intensity: undefined }),
  );
  game.onAndNow("setup", drawRace);
  game.onAndNow("setup", () => showHtml("estimates", listOf(game.estimates)));
  game.onAndNow("setup", drawRealistic);
  game.onAndNow("setup", drawIntensity);
  game.onAndNow("setup", () => {
    const own = JSON.stringify(ownRiderIn(game.setup).fields);
    byId("guest-note").hidden = own === "{}" || own === JSON.stringify(game.setup.fields);
  });
  listen("own-rider", "click", () => {
    // Whether the physics are realistic goes with the course.
    const { realism, ...own } = ownRiderIn(game.setup);
    game.change({ ...own, realism: { ...realism, realistic: game.setup.realism.realistic }, setAside: undefined });
  });
  listen("to-rider", "click", () => byId("rider").scrollIntoView());
}
