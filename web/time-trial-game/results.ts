import { formatDuration, kilojoules } from "../../env/core/format.ts";
import { byId, download, setText } from "../browser/page.ts";
import { html, htmlTable } from "../html.ts";
import { csvOf } from "../leaderboard/formats.ts";
import { listen, showHtml } from "./dom.ts";
import type { Game } from "./game.ts";
import { type Result, type ResultStore, thinTrace } from "./result-store.ts";

const SHOWN_RESULTS = 10;

function resultsCsv(results: readonly Result[]): string {
  const rows = results.map(({ date, player, course, fingerprint, control, time, depletions, work, rider }) => [
    {
      text: "",
      values: {
        date,
        player,
        course,
        fingerprint,
        control,
        time_s: time,
        depletions,
        work_j: work,
        ...rider,
        weather: rider.weather ? "forecast" : "",
      },
    },
  ]);
  return csvOf([{ id: "Local practice", rows }]);
}

export function setUpResults(game: Game, store: ResultStore): void {
  function show(): void {
    const rows = store
      .resultsFor(game.key)
      .slice(0, SHOWN_RESULTS)
      .map(({ time, player, control, depletions, work, date }) => [
        formatDuration(time),
        player,
        control,
        depletions,
        kilojoules(work),
        new Date(date).toLocaleDateString(),
      ]);
    const others = store.results.length - store.resultsFor(game.key).length;
    setText("other-results", others > 0 ? `The CSV also holds ${others} with another course or rider.` : "");
    const content = rows.length
      ? htmlTable([["Time", "Name", "Control", "Depletions", "Work", "Date"], ...rows])
      : html`No finish yet with this course and rider.`;
    showHtml("results", content);
    byId<HTMLButtonElement>("save-results").disabled = store.results.length === 0;
    setText("storage-note", store.note);
  }

  function catchUp(): void {
    store.synchronise();
    show();
  }

  /** The dates of finishes that had no name. They take the one that is typed before the next ride under it. */
  let unnamed: string[] = [];
  const nameField = byId<HTMLInputElement>("player");
  game.onAndNow("memory", () => {
    nameField.value = game.preferences.player;
  });
  listen("player", "input", () => {
    game.prefer({ player: nameField.value });
    store.rename(unnamed, nameField.value);
    show();
  });
  game.on("start", () => {
    if (game.preferences.player !== "") unnamed = [];
  });
  game.on("finish", () => {
    const { ride, course, rider, fingerprint, preferences, control = "manual" } = game;
    if (!ride.finished) return;
    const { time, depletions, work } = ride;
    const who = { date: new Date().toISOString(), player: preferences.player, control };
    if (who.player === "") unnamed.push(who.date);
    const trace = thinTrace(game.telemetry);
    store.add({ ...who, course: course.name, fingerprint, rider, time, depletions, work, trace });
    show();
  });
  game.on("setting", show);
  addEventListener("storage", catchUp);
  listen("save-results", "click", () => {
    // A page that waited in the Back button's cache heard of no other tab's finish.
    catchUp();
    download("results.csv", resultsCsv(store.results));
  });
  show();
}
