/** A card for each run or file of policies. */
import type { Board } from "../../experiments/store/leaderboard.ts";
import { type MetricsRow, type RunRecord, rideSettingOf } from "../../experiments/store/records.ts";
import { learningCurves } from "../charts/curves.ts";
import { type Content, type Html, html } from "../html.ts";
import { leagueSections } from "../report/league.ts";
import { commandBlock } from "./commands.ts";
import { type Download, downloadsOf, entrySlug, type Riding, ridingsOf, trainingCommands } from "./downloads.ts";
import type { PublishedEntry, PublishedFile } from "./publication.ts";

/** Puts a file on the site, and gives the address that downloads it. */
export type Attach = (name: string, content: string | Uint8Array) => string;

type RunSection = (run: RunRecord, file: PublishedFile) => Content | Promise<Content>;

const LONGEST_SHOWN_LIST = 24;
/** The first of these that a run logs more than once a trial is its learning curve. */
const PROGRESS_METRICS = ["validation", "modelTime", "trainingScore", "cost"];
const MOST_CHARTS = 4;

const cardId = ({ slug }: PublishedFile): string => `run-${slug}`;
const entryId = (file: PublishedFile, entry: PublishedEntry): string => `entry-${entrySlug(file, entry)}`;

/** A policy that failed on every board gets no command. */
const rankedIn = ({ entries }: PublishedFile, boards: readonly Board[]): PublishedEntry[] =>
  entries.filter(({ id, game }) =>
    boards.some((board) => board.game === game && board.rows.some(({ entry }) => entry === id)),
  );

/** Leads to the entry's own command on its card. */
export function cardLink(file: PublishedFile, boards: readonly Board[], id: string): string {
  const entry = rankedIn(file, boards).find((other) => other.id === id);
  return `#${entry ? entryId(file, entry) : cardId(file)}`;
}

/** Times on different courses share no scale, so a few courses get a chart each. */
const curves: RunSection = async (run) => {
  const { spec, metrics, result } = run;
  const trials = result.trials.map((trial) => ({ ...trial, name: trial.name.slice(spec.name.length + 1) }));
  const courses = trials.map((trial) => (trial.test.kind === "ride" ? rideSettingOf(spec, trial).course.name : ""));
  const isCurve = (key: string): boolean => metrics.filter((row) => key in row).length > trials.length;
  const shown = [PROGRESS_METRICS.find(isCurve) ?? "validation"];
  const chart = async (heading: string, rows: MetricsRow[]): Promise<Html> =>
    html`<h4>${heading}</h4>${await learningCurves({ ...run, metrics: rows, result: { ...result, trials } }, shown)}`;
  const distinct = [...new Set(courses)];
  if (distinct.length === 1 || distinct.length > MOST_CHARTS) return chart("Learning curve", metrics);
  const rowsOn = (course: string): MetricsRow[] => metrics.filter(({ trial }) => courses[trial] === course);
  return Promise.all(distinct.map((course) => chart(`Learning curve on ${course}`, rowsOn(course))));
};

const reproduction: RunSection = ({ manifest }, file) =>
  html`<h4>Train it again</h4>
<p class="muted">Run this beside the downloads. With derny ${manifest.derny} the digest, which covers every byte of the
run, will be <code>${manifest.digest}</code>.${file.code.length > 0 && " It runs the downloaded code with your rights, so read that first."}</p>
${commandBlock(...trainingCommands(file))}`;

/** A course's samples and a stored network's weights are counted, not listed. */
const specification: RunSection = ({ spec }) => {
  const abridged = (key: string, value: unknown): unknown => {
    if (key === "parameters") return "… in the download";
    const isLong = Array.isArray(value) && value.length > LONGEST_SHOWN_LIST;
    return isLong ? `… ${value.length} values, in the download` : value;
  };
  return html`<details><summary>Spec</summary><pre>${JSON.stringify(spec, abridged, 2)}</pre></details>`;
};

/** What a run's card shows, in order. Add a section here; one that does not apply to a run gives nothing. */
const RUN_SECTIONS: RunSection[] = [curves, leagueSections, reproduction, specification];

function facts({ run, entries, path }: PublishedFile): string {
  const policies = `${entries.length} ${entries.length === 1 ? "policy" : "policies"}`;
  if (!run) return `${path} · ${policies}`;
  const { environment, agent, budget } = run.spec;
  return [environment.id, agent.type, `budget of ${budget.steps.toLocaleString("en")} steps`, policies].join(" · ");
}

/** Anyone can write records that match their digest, and one run's must not stop the site. */
export const runCard = (file: PublishedFile, boards: readonly Board[], attach: Attach): Promise<Html> =>
  cardOf(file, boards, attach).catch(() =>
    cardOf({ ...file, run: undefined, fault: "they are not as derny writes them" }, boards, attach),
  );

async function cardOf(file: PublishedFile, boards: readonly Board[], attach: Attach): Promise<Html> {
  const { title, run, runsInPage, hasChanged, fault } = file;
  const { credit } = file.entries[0];
  const sections = await Promise.all(run ? RUN_SECTIONS.map(async (section) => section(run, file)) : []);
  const button = ({ label, name, siteName, content }: Download): Html =>
    html`<a class="button" download="${name}" href="${attach(siteName, content)}">${label}</a>`;
  const riding = ({ entries, command, plan }: Riding): Html =>
    html`<div class="riding"><p>${entries.map((entry) => html`<span id="${entryId(file, entry)}">${entry.id}</span>`)}${plan && button(plan)}</p>${commandBlock(command)}</div>`;
  const ridings = ridingsOf(file, rankedIn(file, boards));
  return html`<section class="run" id="${cardId(file)}">
<header><div><h3>${title}</h3><p class="muted">${facts(file)}</p></div>${downloadsOf(file).map(button)}</header>
${credit && html`<p>${credit.description} <span class="muted">By ${credit.author} · Licence: ${credit.licence}</span></p>`}
${hasChanged && html`<p class="note warning">This file has changed since the boards were ridden. Its scores are those of the old one, and its replays and download are the new one.</p>`}
${fault && html`<p class="note warning">Its records cannot be shown: ${fault}</p>`}
${!runsInPage && html`<p class="note warning">It has no replay, since it imports what the sandbox does not give.</p>`}
${ridings.length > 0 && html`<h4>Ride it</h4>${ridings.map(riding)}`}
${sections}
</section>`;
}
