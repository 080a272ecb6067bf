import { CONSTANTS, KMH } from "../../env/sprint/constants.ts";
import { aeroDrag } from "../../env/sprint/formulas.ts";
import type { RaceSummary } from "../../env/sprint/race.ts";
import type { RiderSample } from "../../env/sprint/telemetry.ts";
import { byId } from "../browser/page.ts";
import { kilojoules, percent } from "../format.ts";
import { htmlTable } from "../html.ts";
import { ledgerRows } from "../sprint-ledger.ts";
import type { Lineup } from "./lineup.ts";
import type { Moment } from "./recording.ts";

const { laps, lapLength, wPrime, eta } = CONSTANTS;

/** Leaves unchanged text alone, so that a screen reader does not repeat it. */
export function setText(id: string, text: string): void {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

export function showProblem(message: string): void {
  setText("problem", message);
  byId("problem").scrollIntoView({ block: "nearest" });
}

function showRider(side: "you" | "rival", { speed, power, draft, wPrimeLeft }: RiderSample): void {
  setText(`${side}-speed`, (speed / KMH).toFixed(1));
  setText(`${side}-power`, `${power.toFixed(0)} W`);
  setText(`${side}-saving`, `wheel saves ${((aeroDrag(speed) * draft * speed) / eta).toFixed(0)} W`);
  setText(`${side}-left`, `W′ ${kilojoules(wPrimeLeft)}`);
  byId(`${side}-bar`).style.width = percent(wPrimeLeft / wPrime);
}

export function showGauges({ time, you, rival }: Moment): void {
  const gap = you.position - rival.position;
  const length = laps * lapLength;
  showRider("you", you);
  showRider("rival", rival);
  setText("to-go", `${Math.min(Math.ceil(Math.max(length - you.position, 0)), length)} m`);
  setText("clock", `${time.toFixed(1)} s`);
  setText("gap", `${Math.abs(gap).toFixed(1)} m ${gap < 0 ? "behind" : "ahead"}`);
}

export function showNames({ replay, rival }: Lineup): void {
  setText("you-name", replay || "You");
  setText("rival-name", rival);
}

function verdict({ margin, won }: RaceSummary, { replay }: Lineup): string {
  if (!margin) return "A dead heat";
  const outcome = replay ? `${replay} ${won ? "wins" : "loses"}` : `You ${won ? "win" : "lose"}`;
  const seconds = Math.abs(margin);
  return `${outcome} by ${seconds < 0.001 ? "under 0.001" : seconds.toFixed(3)} s`;
}

export function showResult(result: RaceSummary, lineup: Lineup): void {
  const { you, rival, won } = result;
  const metres = Math.abs(result.margin ?? 0) * (won ? rival : you).finishSpeed;
  setText("verdict", verdict(result, lineup));
  setText(
    "verdict-note",
    you.finished && rival.finished
      ? `About ${metres.toFixed(2)} m at the line.`
      : "Time ran out. What was left counts at the lowest speed.",
  );
  byId("ledger").innerHTML = htmlTable([["", lineup.replay ? "Entry" : "You", "Rival"], ...ledgerRows(result)]).text;
}
