import { byId } from "../browser/page.ts";
import type { ReplayBar } from "../browser/replay-bar.ts";
import { listen, setText } from "./dom.ts";
import type { Game } from "./game.ts";

const STEP_WATTS = 25;
const SHIFTED_STEP_WATTS = 100;

/** Menus and fields keep their keys, and a button keeps Space. The watts field gives up all but its digits. */
function belongsToControl({ target, key }: KeyboardEvent): boolean {
  const element = target as HTMLElement;
  if (element.id === "watts") return key === "0";
  if (element.matches("button, summary, [type=checkbox], [type=file]")) return key === " ";
  return element.matches("select, input:not([type=range])");
}

function setUpKeys(game: Game, bar: ReplayBar): void {
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || belongsToControl(event)) return;
    const step = event.shiftKey ? SHIFTED_STEP_WATTS : STEP_WATTS;
    const key = event.key.toLowerCase();
    // Watts that are typed but not yet entered count too.
    const watts = event.target === byId("watts") ? byId<HTMLInputElement>("watts").valueAsNumber : game.watts;
    const asked = { " ": watts, arrowup: watts + step, arrowdown: watts - step, c: game.rider.cp, 0: 0 }[key];
    if (asked === undefined || (game.replay && key !== " ")) return;
    event.preventDefault();
    game.setPower(asked);
    if (key === " " && !event.repeat) (game.replay ? bar : game).toggle();
    showPower(game);
  });
}

function shownWatts({ ride, followsPlan, watts }: Game): number {
  if (ride.recovering) return 0;
  return followsPlan ? Math.round(ride.target) : watts;
}

function showPower(game: Game): void {
  const handle = byId<HTMLInputElement>("handle");
  handle.max = String(game.rider.maxPower);
  handle.valueAsNumber = shownWatts(game);
  byId<HTMLInputElement>("watts").valueAsNumber = shownWatts(game);
}

function rideLabel({ ride, isRunning }: Game): string {
  if (isRunning) return "Stop";
  if (ride.done) return "Again";
  return ride.time > 0 ? "Resume" : "Ride";
}

/** Gives the function that keeps the controls up to date. */
export function setUpControls(game: Game, bar: ReplayBar): () => void {
  const setPower = (watts: number): void => {
    game.setPower(watts);
    showPower(game);
  };
  setUpKeys(game, bar);
  listen("ride", "click", () => game.toggle());
  listen("restart", "click", () => game.restart());
  listen("handle", "input", () => setPower(byId<HTMLInputElement>("handle").valueAsNumber));
  listen("watts", "change", () => setPower(byId<HTMLInputElement>("watts").valueAsNumber));
  listen("less", "click", () => setPower(game.watts - STEP_WATTS));
  listen("more", "click", () => setPower(game.watts + STEP_WATTS));
  listen("cp", "click", () => setPower(game.rider.cp));
  listen("coast", "click", () => setPower(0));
  const speeds = [...byId("speeds").querySelectorAll("button")];
  for (const button of speeds) {
    button.addEventListener("click", () => {
      game.playbackSpeed = Number(button.value);
      for (const other of speeds) other.ariaPressed = String(other === button);
    });
  }
  // After a click with a pointer, Space should ride or stop, and not press that button again.
  byId("deck").addEventListener("click", ({ detail, target }) => {
    if (detail > 0 && target instanceof HTMLButtonElement) byId("ride").focus({ preventScroll: true });
  });
  game.on("setting", () => showPower(game));

  let lastWatts: number | undefined;
  return () => {
    // Only on a change, so that watts being typed are left alone.
    if (shownWatts(game) !== lastWatts) showPower(game);
    lastWatts = shownWatts(game);
    byId<HTMLFieldSetElement>("power-controls").disabled = !game.takesPower;
    setText("ride", rideLabel(game));
  };
}
