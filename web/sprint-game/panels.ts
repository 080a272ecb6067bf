import { LEG_NAMES } from "../../env/sprint/legs.ts";
import type { Race, RaceSummary } from "../../env/sprint/race.ts";
import { LEG_LABELS, legText } from "../../planning/sprint/legs.ts";
import { byId, setText } from "../browser/page.ts";
import { htmlTable } from "../html.ts";
import { ledgerRows } from "../sprint-ledger.ts";
import type { Lineup } from "./lineup.ts";
import type { Sequel } from "./match.ts";
import type { Finish } from "./recording.ts";

export function showProblem(message: string): void {
  setText("problem", message);
  byId("problem").scrollIntoView({ block: "nearest" });
}

export function showDrawnLegs({ riders }: Lineup, { you, hidden: { rival } }: Race): void {
  const [red, blue] = [you, rival].map(({ constants }) =>
    LEG_NAMES.map((name) => `${LEG_LABELS[name]} ${legText(name, Number(constants[name].toPrecision(3)))}`).join(", "),
  );
  setText("drawn-legs", riders === "drawn" ? `Red: ${red}. Blue: ${blue}.` : "");
}

export function verdict({ margin, won }: RaceSummary, { replay }: Lineup): string {
  if (!margin) return "A dead heat";
  const outcome = replay ? `${replay} ${won ? "wins" : "loses"}` : `You ${won ? "win" : "lose"}`;
  const seconds = Math.abs(margin);
  return `${outcome} by ${seconds < 0.001 ? "under 0.001" : seconds.toFixed(3)} s`;
}

export function showResult({ result, gapMetres }: Finish, lineup: Lineup, sequel: Sequel, command: string): void {
  const { you, rival } = result;
  const gap = you.finished || rival.finished ? `${gapMetres.toFixed(gapMetres < 10 ? 2 : 0)} m at the line. ` : "";
  const timeOut = you.finished && rival.finished ? "" : "Time ran out: what was left counts at the lowest speed.";
  setText("verdict", verdict(result, lineup));
  setText("verdict-note", (gap + timeOut).trim());
  setText("standing", sequel.standing);
  setText("next", sequel.label);
  setText("again", lineup.replay ? "Ride it yourself" : "Ride it again, as a new match");
  setText("command-note", lineup.replay ? "To ride this race again:" : "To put a policy in your place:");
  setText("command", command);
  byId("ledger").innerHTML = htmlTable([["", lineup.replay ? "Entry" : "You", "Rival"], ...ledgerRows(result)]).text;
}
