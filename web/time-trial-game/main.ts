import { builtInCourse } from "../../env/course/built-in.ts";
import { DEFAULT_RIDER } from "../../env/pacing/rider.ts";
import { pageData } from "../browser/page.ts";
import { ReplayBar } from "../browser/replay-bar.ts";
import type { GameData } from "../site/game-data.ts";
import { setUpControls } from "./controls.ts";
import { listen, notify } from "./dom.ts";
import { setUpFiles } from "./files.ts";
import { Game } from "./game.ts";
import { setUpOpponents } from "./opponents.ts";
import { setUpPlanner } from "./planner.ts";
import { showReadings } from "./readings.ts";
import { ResultStore } from "./result-store.ts";
import { setUpResults } from "./results.ts";
import { routeView } from "./route.ts";
import { sceneView } from "./scene.ts";
import { setUpSettings } from "./settings.ts";
import { telemetryView } from "./telemetry-chart.ts";

const FIRST_COURSE = "rolling-12km";
/** A hidden tab gets no frames. Its ride waits, and does not leap ahead on the player's return. */
const LONGEST_FRAME_SECONDS = 0.5;

const data = pageData<GameData>();
const game = new Game({ course: builtInCourse(FIRST_COURSE), rider: DEFAULT_RIDER });
const store = new ResultStore();
const bar = new ReplayBar();

setUpSettings(game, data.courses);
setUpFiles(game);
// Before the opponents, whose menu offers the best result.
setUpResults(game, store);
setUpOpponents(game, data, store, bar);
listen("dismiss", "click", notify);
const views = [setUpControls(game, bar), setUpPlanner(game), sceneView(game), routeView(game), telemetryView(game)];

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
