/** The ghost's menu, and replays from the menu or from a link. */
import { z } from "zod";
import { InputError, readingFrom } from "../../env/core/errors.ts";
import { parseJson, under, validate } from "../../env/core/validate.ts";
import { builtInCourse } from "../../env/course/built-in.ts";
import { generateCourse } from "../../env/course/generate.ts";
import { generateRider } from "../../env/pacing/generate-rider.ts";
import { type Rider, resolveRider } from "../../env/pacing/rider.ts";
import { byId } from "../browser/page.ts";
import type { ReplayBar } from "../browser/replay-bar.ts";
import type { GameData } from "../site/game-data.ts";
import { attempt, listen, setText } from "./dom.ts";
import { entriesFor, loadEntry, recordRide } from "./entries.ts";
import type { Game, Recording, Setting } from "./game.ts";
import type { ResultStore } from "./result-store.ts";

const ENTRY = "entry:";
const STEADY = `${ENTRY}steady-cp`;

function linkedSetting(link: URLSearchParams, { courses }: GameData, present: Setting): Setting {
  if (link.has("seed")) {
    const seed = validate(z.int().min(0), Number(link.get("seed")), under("seed"));
    return { course: generateCourse(seed), rider: generateRider(seed) };
  }
  const name = link.get("course");
  const course = name === null ? present.course : (/^\d+$/.test(name) && courses[Number(name)]) || builtInCourse(name);
  const changes = readingFrom("rider", () => parseJson(link.get("rider") ?? "{}"));
  return { course, rider: resolveRider(changes as Partial<Rider>) };
}

export function setUpOpponents(game: Game, data: GameData, store: ResultStore, bar: ReplayBar): void {
  const ghostMenu = byId<HTMLSelectElement>("ghost");
  const watchMenu = byId<HTMLSelectElement>("watch");
  const record = async (id: string): Promise<Recording> => recordRide(id, await loadEntry(data, id), game);

  async function chooseGhost(): Promise<void> {
    const { value } = ghostMenu;
    const best = value === "best" && store.bestTrace(game.key);
    game.ghost = best ? { name: "your best", trace: best } : undefined;
    if (!value.startsWith(ENTRY)) return;
    const recording = await record(value.slice(ENTRY.length));
    if (ghostMenu.value !== value) return;
    if (recording.finished) game.ghost = recording;
    else {
      ghostMenu.value = "none";
      throw new InputError(`${recording.name} does not finish this course, so it leaves no ghost`);
    }
  }

  function fillMenus(): void {
    const ids = entriesFor(game, data);
    const chosen = ghostMenu.value;
    const options = [
      ...(store.bestTrace(game.key) ? [new Option("Personal best", "best")] : []),
      ...ids.map((id) => new Option(id, ENTRY + id)),
      new Option("No ghost", "none"),
    ];
    ghostMenu.replaceChildren(...options);
    ghostMenu.value = options.some(({ value }) => value === chosen) ? chosen : STEADY;
    watchMenu.replaceChildren(new Option("None: I ride", ""), ...ids.map((id) => new Option(id, id)));
  }

  function refresh(): void {
    fillMenus();
    attempt(chooseGhost);
  }

  async function followLink(): Promise<void> {
    const link = new URLSearchParams(location.hash.slice(1));
    if (link.size === 0) return;
    const setting = readingFrom("the link", () => linkedSetting(link, data, game));
    const id = link.get("replay");
    const replay = id === null ? undefined : recordRide(id, await loadEntry(data, id), setting);
    game.change(setting);
    game.watch(replay);
  }

  game.on("setting", refresh);
  game.on("finish", fillMenus);
  // A new best becomes the ghost only now, so that the finish is judged against the old one.
  game.on("start", () => ghostMenu.value === "best" && chooseGhost());
  game.on("replay", () => {
    const { replay } = game;
    if (replay) bar.open(replay.seconds);
    else bar.close();
    watchMenu.value = replay?.name ?? "";
    byId("deck").hidden = Boolean(replay);
    byId("replay-note").hidden = !replay;
    setText("replay-name", replay?.name ?? "");
  });
  listen("ghost", "change", chooseGhost);
  listen("watch", "change", async () => game.watch(watchMenu.value ? await record(watchMenu.value) : undefined));
  listen("race-it", "click", () => {
    ghostMenu.value = ENTRY + game.replay?.name;
    game.watch(undefined);
    byId("ride").focus();
    return chooseGhost();
  });
  listen("copy-plan", "click", () => {
    game.setPlan((game.replay as Recording).plan);
    byId<HTMLDetailsElement>("planner").open = true;
  });
  addEventListener("hashchange", () => attempt(followLink));
  refresh();
  attempt(followLink);
}
