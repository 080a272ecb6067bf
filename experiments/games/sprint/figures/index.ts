import { airFigures } from "./air.ts";
import type { Figure } from "./figure.ts";
import { raceFigures, rivalFigures } from "./races.ts";
import { bankingFigures, trackFigures } from "./track.ts";

/** Every figure that the description of the original game gives, regenerated from the engine. */
export function sprintFigures(): Figure[] {
  return [...airFigures(), ...trackFigures(), ...bankingFigures(), ...raceFigures(), ...rivalFigures()];
}
