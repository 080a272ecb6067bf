import { pageData } from "../browser/page.ts";
import { ReplayBar } from "../browser/replay-bar.ts";
import type { GameData } from "../site/game-data.ts";
import { setUpControls } from "./controls.ts";
import { setUpCourseMenu } from "./course-menu.ts";
import { type Field, listen, notify } from "./dom.ts";
import { setUpFiles } from "./files.ts";
import { setUpFit } from "./fit.ts";
import type { Game } from "./game.ts";
import { setUpLinks } from "./link.ts";
import { setUpOpponents } from "./opponents.ts";
import { setUpPlanEditor } from "./plan-editor.ts";
import { setUpPlanner } from "./planner.ts";
import { showReadings } from "./readings.ts";
import { ResultStore } from "./result-store.ts";
import { setUpResults } from "./results.ts";
import { setUpRiderForm } from "./rider-form.ts";
import { routeView } from "./route.ts";
import { sceneView } from "./scene.ts";
import { storedGame } from "./setup-store.ts";
import { telemetryView } from "./telemetry-chart.ts";

/** A hidden tab gets no frames. Its ride waits, and does not leap ahead on the player's return. */
const LONGEST_FRAME_SECONDS = 0.5;

function animate(game: Game, bar: ReplayBar, views: readonly (() => void)[]): void {
  let lastMilliseconds: number | undefined;
  function frame(milliseconds: number): void {
    requestAnimationFrame(frame);
    const seconds = Math.min((milliseconds - (lastMilliseconds ?? milliseconds)) / 1000, LONGEST_FRAME_SECONDS);
    lastMilliseconds = milliseconds;
    if (game.replay) {
      const moment = bar.advance(seconds);
      // The finish lies within a step, and only whole steps are ridden.
      game.seekReplay(moment === bar.duration ? Infinity : moment);
    } else game.advance(seconds);
    showReadings(game);
    for (const show of views) show();
  }
  requestAnimationFrame(frame);
}

export function startPage(): void {
  // After Back or a reload, a browser would otherwise refill the fields behind the game's back.
  for (const field of document.querySelectorAll<Field>("input, select")) field.autocomplete = "off";
  const data = pageData<GameData>();
  const game = storedGame();
  const store = new ResultStore();
  const bar = new ReplayBar();
  const offer = setUpCourseMenu(game, data.courses);
  setUpRiderForm(game);
  setUpPlanner(game);
  setUpFiles(game, setUpFit(game), offer);
  // Before the opponents, whose menu offers the best result.
  setUpResults(game, store);
  setUpOpponents(game, data, store, bar);
  listen("dismiss", "click", notify);
  game.on("setup", () => notify());
  const views = [
    setUpControls(game, bar),
    setUpPlanEditor(game),
    sceneView(game),
    routeView(game),
    telemetryView(game),
  ];
  setUpLinks(game, data);
  animate(game, bar, views);
}
