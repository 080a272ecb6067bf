import { percent, signed } from "../../env/core/format.ts";
import { rulesOf } from "../../env/sprint/ids.ts";
import type { SprintOptions } from "../../env/sprint/options.ts";
import { createRace, summary } from "../../env/sprint/race.ts";
import { SEEDED_RIVALS } from "../../env/sprint/seeded.ts";
import { type RiderSample, traceRace } from "../../env/sprint/telemetry.ts";
import type { SprintPolicy } from "../../env/sprint/view.ts";
import { type LineupResult, type SprintTest, winShareOf } from "../../experiments/store/records.ts";
import { lineChart, type Series } from "../charts/lines.ts";
import { type Html, html, htmlTable, tiles } from "../html.ts";
import { ledgerRows } from "../sprint-ledger.ts";

const SHOWN_SEED = 0;

/** As a spec gives it. */
export type SprintEnvironment = SprintOptions & { id: string };

const describeLineup = ({ rival, start, legs }: LineupResult): string =>
  `${start === "lead" ? "Leading" : "Following"} ${rival}${legs === 1 ? "" : `, legs × ${legs}`}`;

async function raceSection(
  lineup: LineupResult,
  policy: SprintPolicy,
  { id, jitter, delay, constants, riders, showsLegs }: SprintEnvironment,
  isOpen: boolean,
): Promise<Html | undefined> {
  const rules = rulesOf(id);
  const rival = SEEDED_RIVALS[rules].find((name) => name === lineup.rival);
  if (!rival || lineup.legs !== 1) return undefined;
  const race = createRace({
    seed: SHOWN_SEED,
    rules,
    rival,
    start: lineup.start,
    jitter,
    delay,
    constants,
    riders,
    showsLegs,
  });
  const samples = traceRace(race, policy);
  const x = samples.map(({ you }) => you.position);
  const both = (field: keyof RiderSample, factor = 1): Series[] => [
    { name: "Policy", x, y: samples.map(({ you }) => you[field] * factor) },
    { name: "Rival", x, y: samples.map(({ rival }) => rival[field] * factor) },
  ];
  const gaps = samples.map(({ you, rival }) => you.position - rival.position);
  const chart = await lineChart("Track covered (m)", [
    { title: "Speed (km/h)", series: both("speed", 3.6) },
    { title: "Lead (m)", series: [{ name: "Policy", x, y: gaps }], height: 100 },
    { title: "Lane (m)", series: both("lane"), height: 100 },
    { title: "W′ left (kJ)", series: both("wPrimeLeft", 0.001), height: 100 },
  ]);
  const result = summary(race);
  return html`<section><details ${isOpen && "open"}>
<summary>${describeLineup(lineup)}, seed ${SHOWN_SEED}: ${signed(result.margin as number, 3)} s</summary>
${chart}${htmlTable([["", "Policy", "Rival"], ...ledgerRows(result)])}</details></section>`;
}

export async function sprintSections(
  test: SprintTest,
  policy: SprintPolicy,
  options: SprintEnvironment,
): Promise<Html> {
  const rows = test.lineups.map((lineup) => [
    describeLineup(lineup),
    lineup.weight || "not trained on",
    `${lineup.wins} of ${lineup.races}`,
    `${signed(lineup.meanMargin, 3)} s`,
  ]);
  const heaviest = Math.max(...test.lineups.map(({ weight }) => weight));
  return html`${tiles([
    [percent(winShareOf(test)), "Of the test races won, by weight"],
    [`${signed(test.score, 3)} s`, "Mean margin"],
  ])}
<section><h2>On the test seeds</h2>${htmlTable([["Race", "Weight", "Wins", "Mean margin"], ...rows])}</section>
${await Promise.all(test.lineups.map((lineup) => raceSection(lineup, policy, options, lineup.weight === heaviest)))}`;
}
