/** The ghost's menu, and replays. */
import { InputError } from "../../env/core/errors.ts";
import { byId, setText } from "../browser/page.ts";
import type { ReplayBar } from "../browser/replay-bar.ts";
import type { GameData } from "../site/game-data.ts";
import { attempt, listen, reveal } from "./dom.ts";
import { entriesFor, loadEntry, recordRide } from "./entries.ts";
import { type Game, type Recording, STEADY_GHOST } from "./game.ts";
import type { ResultStore } from "./result-store.ts";

const ENTRY = "entry:";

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
    const chosen = game.preferences.ghost;
    const options = [
      ...(store.bestTrace(game.key) ? [new Option("Personal best", "best")] : []),
      ...ids.map((id) => new Option(id, ENTRY + id)),
      new Option("No ghost", "none"),
    ];
    ghostMenu.replaceChildren(...options);
    ghostMenu.value = options.some(({ value }) => value === chosen) ? chosen : STEADY_GHOST;
    watchMenu.replaceChildren(new Option("None: I ride", ""), ...ids.map((id) => new Option(id, id)));
    watchMenu.value = game.replay?.name ?? "";
  }

  let preferred = game.preferences.ghost;
  function refresh(): void {
    preferred = game.preferences.ghost;
    fillMenus();
    attempt(chooseGhost);
  }

  function prefer(ghost: string): void {
    preferred = ghost;
    game.prefer({ ghost });
    refresh();
  }

  game.on("setting", refresh);
  game.on("memory", () => game.preferences.ghost !== preferred && refresh());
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
    if (replay) reveal("play");
  });
  listen("ghost", "change", () => prefer(ghostMenu.value));
  listen("watch", "change", async () => game.watch(watchMenu.value ? await record(watchMenu.value) : undefined));
  listen("race-it", "click", () => {
    const ghost = ENTRY + game.replay?.name;
    game.watch(undefined);
    prefer(ghost);
    byId("ride").focus();
  });
  listen("copy-plan", "click", () => {
    game.change({ plan: (game.replay as Recording).plan });
    reveal("planner");
  });
  refresh();
}
