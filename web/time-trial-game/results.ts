import { byId, download } from "../browser/page.ts";
import { formatDuration, kilojoules } from "../format.ts";
import { html, htmlTable } from "../html.ts";
import { csvOf } from "../leaderboard/formats.ts";
import { listen, setText } from "./dom.ts";
import type { Game } from "./game.ts";
import { type Result, type ResultStore, thinTrace } from "./result-store.ts";

const SHOWN_RESULTS = 10;

function resultsCsv(results: readonly Result[]): string {
  const rows = results.map(({ date, player, course, fingerprint, control, time, depletions, work, rider }) => [
    {
      text: "",
      values: { date, player, course, fingerprint, control, time_s: time, depletions, work_j: work, ...rider },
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
    const content = rows.length
      ? htmlTable([["Time", "Name", "Control", "Depletions", "Work", "Date"], ...rows])
      : html`No finish yet with this course and rider.`;
    byId("results").innerHTML = content.text;
    byId<HTMLButtonElement>("save-results").disabled = store.results.length === 0;
    setText("storage-note", store.note);
  }

  game.on("setting", show);
  game.on("finish", () => {
    const { ride, course, rider, fingerprint, control = "manual" } = game;
    if (!ride.finished) return;
    const { time, depletions, work } = ride;
    const who = { date: new Date().toISOString(), player: byId<HTMLInputElement>("player").value, control };
    const trace = thinTrace(game.telemetry);
    store.add({ ...who, course: course.name, fingerprint, rider, time, depletions, work, trace });
    show();
  });
  listen("save-results", "click", () => download("results.csv", resultsCsv(store.results)));
  show();
}
