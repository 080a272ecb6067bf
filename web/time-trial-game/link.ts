/** A link's hash sets up the page without touching what the user stored, until they change something. */
import { z } from "zod";
import { readingFrom } from "../../env/core/errors.ts";
import { parseJson, under, validate } from "../../env/core/validate.ts";
import { builtInCourse } from "../../env/course/built-in.ts";
import { generateCourse } from "../../env/course/generate.ts";
import { generateRider } from "../../env/pacing/generate-rider.ts";
import type { GameData } from "../site/game-data.ts";
import { attempt } from "./dom.ts";
import { loadEntry, recordRide } from "./entries.ts";
import type { Game } from "./game.ts";
import { FIRST_SETUP, ownRiderIn, roadOf, type Setup, settingOf } from "./setup.ts";

const PARAMETERS = ["replay", "course", "rider", "seed"];

function linkedSetup(link: URLSearchParams, { courses }: GameData): Setup {
  if (link.has("seed")) {
    const seed = validate(z.int().min(0), Number(link.get("seed")), under("seed"));
    return { ...FIRST_SETUP, road: roadOf(generateCourse(seed)), fields: generateRider(seed) };
  }
  const name = link.get("course") ?? FIRST_SETUP.road.course.name;
  const course = (/^\d+$/.test(name) && courses[Number(name)]) || builtInCourse(name);
  const fields = readingFrom("rider", () => parseJson(link.get("rider") ?? "{}")) as Setup["fields"];
  return { ...FIRST_SETUP, road: roadOf(course), fields };
}

export function setUpLinks(game: Game, data: GameData): void {
  async function follow(): Promise<void> {
    const link = new URLSearchParams(location.hash.slice(1));
    if (!PARAMETERS.some((name) => link.has(name))) {
      game.show(game.ownSetup);
      if (game.replay) game.watch(undefined);
      return;
    }
    const setup = readingFrom("the link", () => linkedSetup(link, data));
    const setting = readingFrom("the link", () => settingOf(setup));
    const id = link.get("replay");
    const replay = id === null ? undefined : recordRide(id, await loadEntry(data, id), setting);
    game.show({ ...setup, setAside: ownRiderIn(game.ownSetup) });
    game.watch(replay);
  }

  // Once the user has changed what a link showed, a reload must not bring the link back.
  game.on("edit", () => {
    if (game.setup === game.ownSetup && location.hash) history.replaceState(null, "", location.href.split("#")[0]);
  });
  addEventListener("hashchange", () => attempt(follow));
  attempt(follow);
}
