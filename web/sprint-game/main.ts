import { InputError, messageOf } from "../../env/core/errors.ts";
import type { Rules } from "../../env/sprint/constants.ts";
import { summary } from "../../env/sprint/race.ts";
import { byId, pageData } from "../browser/page.ts";
import type { GameData } from "../site/game-data.ts";
import { isForGame } from "./controls.ts";
import { Game } from "./game.ts";
import { type Lineup, linkTo, menuOptions, readLineup } from "./lineup.ts";
import { setText, showProblem } from "./panels.ts";

const data = pageData<GameData>();
const game = new Game(data);
const form = byId<HTMLFormElement>("lineup");
const field = (name: string): HTMLInputElement => form.elements.namedItem(name) as HTMLInputElement;
const chosen = (changes = {}): Lineup => readLineup(data, { ...Object.fromEntries(new FormData(form)), ...changes });

let menuRules: Rules = "original";

/** Offers those that can ride these rules. A choice that cannot gives way to its menu's first. */
function fillMenus(rules: Rules): void {
  if (rules === menuRules) return;
  menuRules = rules;
  for (const [name, options] of Object.entries(menuOptions(data, rules))) {
    const menu = form.elements.namedItem(name) as HTMLSelectElement;
    const { value } = menu;
    menu.innerHTML = options.text;
    menu.value = value;
    if (menu.selectedIndex < 0) menu.selectedIndex = 0;
  }
}

/** The form and the address always say what is on the track, so the address can be shared. */
async function open(lineup: Lineup): Promise<void> {
  fillMenus(lineup.rules);
  for (const [name, value] of Object.entries(lineup)) field(name).value = String(value);
  history.replaceState(null, "", linkTo(lineup));
  setText("problem", "");
  await game.open(lineup);
}

async function attempt(action: () => Promise<void>): Promise<void> {
  try {
    await action();
  } catch (error) {
    showProblem(`This race cannot be ridden: ${messageOf(error)}`);
  }
}

const followLink = (): Promise<void> =>
  attempt(() => open(readLineup(data, Object.fromEntries(new URLSearchParams(location.hash.slice(1))))));

const race = (seedStep: number): Promise<void> =>
  attempt(async () => {
    await open(chosen({ replay: "", seed: String(chosen().seed + seedStep) }));
    game.go();
  });

const BUTTONS = {
  start: () => race(0),
  again: () => race(0),
  next: () => race(1),
  resume: () => game.go(),
  pause: () => game.pause(),
  watch: () => {
    game.watch();
    byId("replay-play").focus();
  },
};
for (const [id, action] of Object.entries(BUTTONS)) byId(id).addEventListener("click", action);

addEventListener("keydown", (event) => {
  if (event.repeat || !isForGame(event)) return;
  const { phase } = game;
  const [isSpace, isEnter, isPause] = [[" "], ["Enter"], ["p", "P", "Escape"]].map((keys) => keys.includes(event.key));
  if (phase === "racing" && isPause) game.pause();
  else if (phase === "paused" && (isPause || isSpace || isEnter)) game.go();
  else if (phase === "replay" && (isPause || isSpace)) game.bar.toggle();
  // SPACE does not race again, since a sprinter is still hitting it at the line.
  else if ((phase === "ready" && (isSpace || isEnter)) || (phase === "finished" && isEnter)) race(0);
});
addEventListener("blur", () => game.pause());
document.addEventListener("visibilitychange", () => game.pause());
addEventListener("hashchange", followLink);
form.addEventListener("change", () => {
  fillMenus(field("rules").value as Rules);
  attempt(() => open(chosen()));
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  byId("scene").focus();
});

Object.assign(window, {
  __demo: {
    /** Freezes an entry's race, against the chosen opponent and start, and gives both riders' state there. */
    async pose(seconds: number, policy = "lead-and-jump", seed = 0) {
      if (typeof seconds !== "number" || !(seconds >= 0)) {
        throw new InputError(`a pose is at a number of seconds from 0 up, not "${seconds}"`);
      }
      await open(chosen({ replay: policy, seed: String(seed) }));
      game.bar.isPlaying = false;
      game.bar.seek(seconds);
      return game.frame();
    },
    summary: () => game.recording && summary(game.recording.race),
  },
});

function onFrame(): void {
  game.frame();
  requestAnimationFrame(onFrame);
}

// The default race comes first, so that a bad link still leaves a game to play.
await attempt(() => game.open(chosen()));
if (location.hash) await followLink();
onFrame();
