/** Plays race after race at the top of the boards' page. */
import { messageOf } from "../../env/core/errors.ts";
import { byId, setText } from "../browser/page.ts";
import { ReplayBar } from "../browser/replay-bar.ts";
import { showGauges, showNames } from "../sprint-game/gauges.ts";
import { type Lineup, loadEntry, raceOf } from "../sprint-game/lineup.ts";
import { introduction } from "../sprint-game/match.ts";
import { verdict } from "../sprint-game/panels.ts";
import { type Finish, Recording } from "../sprint-game/recording.ts";
import { createScene } from "../sprint-game/scene.ts";
import type { Feature } from "./hero.ts";

const VERDICT_SHOWN_SECONDS = 3;

/** Each race takes the board's next seed, and the other start. */
const lineupOf = ({ lineup, seedCount }: Feature, index: number): Lineup => ({
  ...lineup,
  seed: lineup.seed + (index % seedCount),
  start: index % 2 === 0 ? lineup.start : "lead",
});

export async function playFeature(feature: Feature): Promise<void> {
  const canvas = byId<HTMLCanvasElement>("scene");
  const bar = new ReplayBar();
  let drawScene: ReturnType<typeof createScene> | undefined;
  let lastMs = performance.now();

  /** The seconds until the next frame in which the picture is on the screen. The race waits while it is not. */
  async function nextFrame(): Promise<number> {
    for (;;) {
      await new Promise(requestAnimationFrame);
      const [before, { top, bottom }] = [lastMs, canvas.getBoundingClientRect()];
      lastMs = performance.now();
      // A hidden tab gets no frames, and must not skip the race when it comes back.
      if (bottom > 0 && top < innerHeight) return Math.min((lastMs - before) / 1000, 0.5);
    }
  }

  async function play(lineup: Lineup): Promise<void> {
    const recording = new Recording(await raceOf(feature.data, lineup));
    recording.rideTo(Infinity, await loadEntry(feature.data, lineup.replay));
    const { time, result } = recording.finish as Finish;
    showNames(lineup);
    bar.open(time);
    bar.isPlaying = !matchMedia("(prefers-reduced-motion)").matches;
    bar.seek(0);
    let drawn = "";
    for (let secondsAtEnd = 0; secondsAtEnd < VERDICT_SHOWN_SECONDS; ) {
      const elapsed = await nextFrame();
      const seconds = bar.advance(elapsed);
      secondsAtEnd = seconds === time ? secondsAtEnd + elapsed : 0;
      if (drawn === `${seconds} ${innerWidth}`) continue;
      drawn = `${seconds} ${innerWidth}`;
      const moment = recording.at(seconds);
      drawScene ??= createScene(canvas);
      drawScene(moment, lineup.rules);
      showGauges(moment, recording.race);
      setText("feature-note", seconds === time ? verdict(result, lineup) : introduction(lineup));
    }
  }

  try {
    for (let index = 0; ; index++) await play(lineupOf(feature, index));
  } catch (error) {
    setText("feature-note", `This race cannot be ridden: ${messageOf(error)}`);
  }
}
