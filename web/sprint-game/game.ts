import { messageOf } from "../../env/core/errors.ts";
import { summary } from "../../env/sprint/race.ts";
import { byId } from "../browser/page.ts";
import { ReplayBar } from "../browser/replay-bar.ts";
import type { GameData } from "../site/game-data.ts";
import { lightPads, listenToControls } from "./controls.ts";
import { type Lineup, loadEntry, raceOf } from "./lineup.ts";
import { setText, showGauges, showNames, showProblem, showResult } from "./panels.ts";
import { type Moment, Recording } from "./recording.ts";
import { createScene } from "./scene.ts";

/** The page's styles show and hide its parts by these. */
type Phase = "stopped" | "ready" | "racing" | "paused" | "finished" | "replay";

const COUNTDOWN_SECONDS = 3;

export class Game {
  phase: Phase = "stopped";
  recording: Recording | undefined;
  readonly bar = new ReplayBar();
  readonly #data: GameData;
  readonly #drawScene = createScene(byId<HTMLCanvasElement>("scene"));
  readonly #keys = listenToControls(() => this.#catchUp());
  /** On the race's clock, and negative in the countdown. */
  #seconds = 0;
  #lastMs = performance.now();
  #lineup: Lineup | undefined;
  #drawn = "";

  constructor(data: GameData) {
    this.#data = data;
  }

  /** Puts the riders on the start line, or rides an entry's whole race and plays it back. */
  async open(lineup: Lineup): Promise<void> {
    this.#lineup = lineup;
    try {
      await this.#load(lineup);
    } catch (error) {
      this.#enter("stopped");
      throw error;
    }
  }

  /** The page stays as it is meanwhile: the click that leaves the seed's field may be on its way to a button. */
  async #load(lineup: Lineup): Promise<void> {
    const recording = new Recording(await raceOf(this.#data, lineup));
    const entry = lineup.replay && (await loadEntry(this.#data, lineup.replay));
    // Another lineup may have been chosen while a policy was loading.
    if (this.#lineup !== lineup) return;
    if (entry) recording.rideTo(Infinity, entry);
    this.recording = recording;
    this.#seconds = -COUNTDOWN_SECONDS;
    showNames(lineup);
    if (!entry) return this.#enter("ready");
    showResult(summary(recording.race), lineup);
    this.watch();
  }

  /** Starts a race that is ready, or goes on with one that is paused. */
  go(): void {
    if (this.phase !== "ready" && this.phase !== "paused") return;
    this.#enter("racing");
    byId("scene").focus({ preventScroll: true });
    byId("game").scrollIntoView({ block: "nearest" });
  }

  pause(): void {
    this.#catchUp();
    if (this.phase === "racing") this.#enter("paused");
  }

  /** Plays back the race that has just been ridden. */
  watch(): void {
    this.#enter("replay");
    this.bar.open(this.recording?.race.time ?? 0);
  }

  #enter(phase: Phase): void {
    this.phase = phase;
    this.#lastMs = performance.now();
    this.#drawn = "";
    this.bar.close();
    byId("game").dataset.phase = phase;
    byId("result").hidden = true;
  }

  /** Runs at each key change as well as each frame, so a key counts from when it moved, whatever the frame rate. */
  #catchUp(): void {
    const now = performance.now();
    const elapsed = (now - this.#lastMs) / 1000;
    this.#lastMs = now;
    if (this.phase === "replay") this.bar.advance(elapsed);
    if (this.phase !== "racing" || !this.recording || !this.#lineup) return;
    this.#seconds += elapsed;
    try {
      this.recording.rideTo(this.#seconds, this.#keys);
    } catch (error) {
      this.#enter("stopped");
      showProblem(`The opponent "${this.#lineup.rival}" failed: ${messageOf(error)}`);
    }
    if (!this.recording.race.done) return;
    // The engine runs up to a tick ahead of this clock, which now stops. It must stop on the race's last tick.
    this.#seconds = this.recording.race.time;
    this.#enter("finished");
    showResult(summary(this.recording.race), this.#lineup);
  }

  /** Brings the race up to now, and draws it. */
  frame(): Moment | undefined {
    this.#catchUp();
    const { phase, recording } = this;
    if (!recording || phase === "stopped") return undefined;
    const seconds = phase === "replay" ? this.bar.seconds : this.#seconds;
    const moment = recording.at(Math.max(seconds, 0));
    lightPads(phase === "replay" ? moment.keys : this.#keys());
    // A still picture is not drawn again, which spares a phone's battery.
    const picture = `${seconds} ${innerWidth} ${innerHeight}`;
    if (picture === this.#drawn) return moment;
    this.#drawn = picture;
    this.#drawScene(moment, recording.race.rules);
    showGauges(moment);
    setText("countdown", phase === "racing" && seconds < 0 ? String(Math.ceil(-seconds)) : "");
    byId("result").hidden = !recording.race.done || moment.time < recording.race.time;
    return moment;
  }
}
