import { messageOf } from "../../env/core/errors.ts";
import { byId, setText } from "../browser/page.ts";
import { ReplayBar } from "../browser/replay-bar.ts";
import type { GameData } from "../site/game-data.ts";
import { lightPads, listenToControls, takeKeys } from "./controls.ts";
import { showGauges, showNames } from "./gauges.ts";
import { markBeaten, showLadder } from "./ladder.ts";
import { commandFor, isEven, type Lineup, linkTo, loadEntry, raceOf } from "./lineup.ts";
import { introduction, type Sequel, sequelOf, winsMatch } from "./match.ts";
import { ladderOf } from "./menus.ts";
import { showDrawnLegs, showProblem, showResult } from "./panels.ts";
import { type Finish, type Moment, Recording, type Refusal } from "./recording.ts";
import { createScene } from "./scene.ts";
import { moveCursor, secondsAtClick, showStrips } from "./strips.ts";

/** The page's styles show and hide its parts by these. */
type Phase = "stopped" | "ready" | "racing" | "paused" | "finished" | "replay";

const COUNTDOWN_SECONDS = 3;
const REFUSALS: Record<Refusal, string> = {
  holdLine: "Refused: hold your line, with a rider so close behind",
  weaving: "Refused: a leader who came down on the last lap stays down",
  alongside: "Refused: the other rider is in the way",
  blocked: "Blocked: steer out to pass",
};

export class Game {
  phase: Phase = "stopped";
  lineup: Lineup;
  recording: Recording | undefined;
  /** What follows this race, once it has a result. */
  sequel: Sequel | undefined;
  readonly bar = new ReplayBar();
  readonly #data: GameData;
  readonly #drawScene = createScene(byId<HTMLCanvasElement>("scene"));
  readonly #keys = listenToControls(() => this.#catchUp());
  /** On the race's clock, and negative in the countdown. */
  #seconds = 0;
  #lastMs = performance.now();
  #drawn = "";

  constructor(data: GameData, lineup: Lineup) {
    this.#data = data;
    this.lineup = lineup;
    byId("strips-plot").addEventListener("click", (event) => {
      this.bar.isPlaying = false;
      this.bar.seek(secondsAtClick(this.recording?.samples ?? [], event));
    });
  }

  /** Puts the riders on the start line, or rides an entry's whole race and plays it back. */
  async open(lineup: Lineup): Promise<void> {
    this.lineup = lineup;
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
    if (this.lineup !== lineup) return;
    if (entry) recording.rideTo(Infinity, entry);
    this.recording = recording;
    this.#seconds = -COUNTDOWN_SECONDS;
    this.sequel = undefined;
    showNames(lineup);
    showDrawnLegs(lineup, recording.race);
    showLadder(this.#data, lineup);
    setText("introduction", introduction(lineup));
    setText("replay-note", lineup.replay && introduction(lineup));
    if (!recording.finish) return this.#enter("ready");
    this.#conclude(recording.finish);
    this.watch();
  }

  #conclude(finish: Finish): void {
    const { lineup } = this;
    const margin = finish.result.margin ?? 0;
    if (winsMatch(lineup, margin) && isEven(lineup)) markBeaten(lineup);
    this.sequel = sequelOf(lineup, margin, ladderOf(this.#data, lineup.rules));
    showResult(finish, lineup, this.sequel, commandFor(this.#data, lineup));
    // A race that you have ridden counts, so a reload goes on from it.
    if (!lineup.replay) history.replaceState(null, "", linkTo(this.sequel.lineup));
  }

  /** Starts a race that is ready, or goes on with one that is paused. */
  go(): void {
    if (this.phase !== "ready" && this.phase !== "paused") return;
    this.#enter("racing");
    takeKeys();
    byId("game").scrollIntoView({ block: "nearest" });
  }

  pause(): void {
    this.#catchUp();
    if (this.phase === "racing") this.#enter("paused");
  }

  /** Plays back the race that has just been ridden. */
  watch(): void {
    this.#enter("replay");
    showStrips(this.recording?.samples ?? []);
    this.bar.open(this.recording?.finish?.time ?? 0);
    byId("game").scrollIntoView({ block: "nearest" });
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
    if (this.phase !== "racing" || !this.recording) return;
    this.#seconds += elapsed;
    try {
      this.recording.rideTo(this.#seconds, this.#keys);
    } catch (error) {
      this.#enter("stopped");
      showProblem(`The opponent "${this.lineup.rival}" failed: ${messageOf(error)}`);
    }
    const { finish } = this.recording;
    if (!finish) return;
    this.#seconds = finish.time;
    this.#enter("finished");
    this.#conclude(finish);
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
    showGauges(moment, recording.race);
    moveCursor(moment);
    setText("countdown", phase === "racing" && seconds < 0 ? String(Math.ceil(-seconds)) : "");
    const isOver = seconds === recording.finish?.time;
    setText("refusal", moment.refusal && !isOver ? REFUSALS[moment.refusal] : "");
    byId("result").hidden = !isOver;
    return moment;
  }
}
