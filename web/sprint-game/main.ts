import { InputError, messageOf } from "../../env/core/errors.ts";
import type { Rules } from "../../env/sprint/constants.ts";
import { summary } from "../../env/sprint/race.ts";
import { migrate } from "../../experiments/store/migrate.ts";
import { OPEN_CHAMPION } from "../../planning/sprint/advice.ts";
import { SIDES } from "../../planning/sprint/legs.ts";
import { byId, pageData, setText } from "../browser/page.ts";
import type { GameData } from "../site/game-data.ts";
import { isForGame, takeKeys } from "./controls.ts";
import { Game } from "./game.ts";
import { nextRung } from "./ladder.ts";
import { showAdvice, showLegs, takeChoice } from "./legs.ts";
import { type Fields, freshLineup, type Lineup, linkTo, readLineup } from "./lineup.ts";
import { menuOptions } from "./menus.ts";
import { showProblem } from "./panels.ts";

const FORM_FIELDS = ["rules", "replay", "rival", "start", "seed"] as const;
/** The choices that a change of rules can rule out. */
const FAIR_ONLY_FIELDS = ["replay", "rival", "riders"];

const data = pageData<GameData>();
const firstFields = (): Fields => ({ rules: "fair", rival: nextRung(data, "fair") });
const game = new Game(data, readLineup(data, firstFields()).lineup);
const form = byId<HTMLFormElement>("lineup");
const field = (name: string): HTMLInputElement => form.elements.namedItem(name) as HTMLInputElement;
const formFields = (): Fields => Object.fromEntries(new FormData(form)) as Fields;

let menuRules: Rules | undefined;

/** Offers those that can ride these rules. */
function fillMenus(rules: Rules): void {
  if (rules === menuRules) return;
  menuRules = rules;
  for (const [name, options] of Object.entries(menuOptions(data, rules))) field(name).innerHTML = options.text;
}

/** The form and the address say what is on the track, so the address can be shared, and reloaded. */
async function open(lineup: Lineup, faults: readonly string[] = []): Promise<void> {
  const given = typeof lineup.riders === "object" ? lineup.riders : undefined;
  fillMenus(lineup.rules);
  for (const name of FORM_FIELDS) field(name).value = String(lineup[name]);
  field("riders").value = given ? "given" : String(lineup.riders ?? "equal");
  byId("legs").hidden = !given;
  if (given) for (const side of SIDES) showLegs(form, side, given[side]);
  history.replaceState(null, "", linkTo(lineup));
  setText("problem", "");
  void showAdvice(data, given);
  await game.open(lineup);
  if (faults.length > 0) showProblem(`Left out: ${faults.join("; ")}. The other choices stand.`);
}

async function attempt(action: () => Promise<void>): Promise<void> {
  try {
    await action();
  } catch (error) {
    showProblem(`This race cannot be ridden: ${messageOf(error)}`);
  }
}

/** A bad link gives its cause, and still leaves a game to play. */
const followLink = (): Promise<void> =>
  attempt(() => {
    const link = location.hash || data.races?.[0].link;
    const fields = link
      ? migrate("sprint link", Object.fromEntries(new URLSearchParams(link.slice(1))))
      : firstFields();
    const { lineup, faults } = readLineup(data, fields as Fields);
    return open(lineup, faults);
  });

/** Each choice that the last change of rules ruled out, and what took its place. */
let ruledOut: [name: string, chosen?: string, inPlace?: string][] = [];

async function followForm(control: HTMLInputElement): Promise<void> {
  await takeChoice(form, control);
  const fields = formFields();
  const isNewRules = control.name === "rules";
  if (isNewRules) for (const [name, chosen, inPlace] of ruledOut) if (fields[name] === inPlace) fields[name] = chosen;
  const { lineup, faults } = readLineup(data, fields, game.lineup);
  const { legs, delay, showsLegs } = game.lineup;
  const opening = open(freshLineup({ ...lineup, legs, delay, showsLegs }), faults);
  if (isNewRules) ruledOut = FAIR_ONLY_FIELDS.map((name) => [name, fields[name], field(name).value]);
  await opening;
}

const race = (lineup: Lineup): Promise<void> =>
  attempt(async () => {
    await open(lineup);
    game.go();
  });

function rideThisRace(): Promise<void> {
  const { replay, races, lastSeed, meanMargin, coins, ...yours } = game.lineup;
  // A race that has a result is not taken back: riding it again begins a new match.
  return race({ ...yours, replay: "", ...(game.sequel && { won: 0, lost: 0 }) });
}

const rideNextRace = (): Promise<void> => race(game.sequel?.lineup ?? game.lineup);

const BUTTONS = {
  start: rideThisRace,
  restart: rideThisRace,
  again: rideThisRace,
  next: rideNextRace,
  resume: () => game.go(),
  pause: () => game.pause(),
  watch: () => game.watch(),
  "watch-champion": () =>
    attempt(() => open(freshLineup({ ...game.lineup, replay: OPEN_CHAMPION, rival: OPEN_CHAMPION }))),
};
for (const [id, action] of Object.entries(BUTTONS)) {
  byId(id).addEventListener("click", () => {
    takeKeys();
    action();
  });
}
byId("ladder").addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  takeKeys();
  attempt(() => open(freshLineup({ ...game.lineup, rival: target.value })));
});

addEventListener("keydown", (event) => {
  if (event.repeat || !isForGame(event)) return;
  const { phase } = game;
  const isOver = !byId("result").hidden;
  const [isSpace, isEnter, isPause, isRestart] = [[" "], ["Enter"], ["p", "P", "Escape"], ["r", "R"]].map((keys) =>
    keys.includes(event.key),
  );
  if (phase === "racing" && isPause) game.pause();
  else if (phase === "paused" && (isPause || isSpace || isEnter)) game.go();
  else if (phase === "replay" && (isPause || isSpace)) game.bar.toggle();
  else if (phase === "ready" ? isSpace || isEnter : (phase === "paused" || isOver) && isRestart) {
    rideThisRace();
  }
  // SPACE does not race again, since a sprinter is still hitting it at the line.
  else if (isOver && isEnter) rideNextRace();
});
addEventListener("blur", () => game.pause());
document.addEventListener("visibilitychange", () => game.pause());
addEventListener("hashchange", followLink);
form.addEventListener("change", ({ target }) => attempt(() => followForm(target as HTMLInputElement)));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  takeKeys();
});

Object.assign(window, {
  __demo: {
    /** Freezes an entry's race, against the chosen opponent and start, and gives both riders' state there. */
    async pose(seconds: number, policy = "lead-and-jump", seed = 0) {
      if (typeof seconds !== "number" || !(seconds >= 0)) {
        throw new InputError(`a pose is at a number of seconds from 0 up, not "${seconds}"`);
      }
      const { lineup, faults } = readLineup(data, { ...formFields(), replay: policy, seed: String(seed) });
      if (faults.length > 0) throw new InputError(faults[0]);
      await open({ ...lineup, jitter: game.lineup.jitter });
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

await followLink();
onFrame();
