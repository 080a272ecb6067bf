import type { Board, GameName } from "../../experiments/analysis/leaderboard/types.ts";
import { payoffHeatMap } from "../charts/heat-map.ts";
import { type Content, type Html, html } from "../html.ts";
import { shownBoards, type Table, tablesOf } from "../leaderboard/tables.ts";
import { isPlayable, PAGES, type PlayableGame } from "../site/game-data.ts";
import { sitePage } from "../site/shell.ts";
import { commandBlock, shellWord } from "./commands.ts";
import type { Publication } from "./publication.ts";
import { replayLink, runsInPage } from "./replays.ts";
import { type Attach, cardId, runCard } from "./runs.ts";
import { BOARDS_CSS, TRACK_ART } from "./style.ts";
import { type EntryView, sortableTable } from "./table.ts";

const GAMES: Record<PlayableGame, { title: string; invitation: string; hash?: string }> = {
  sprint: { title: "Match sprint", invitation: "Race the sprint", hash: "#rules=fair" },
  pacing: { title: "Time trial", invitation: "Ride the time trial" },
};
const RULES_HEADINGS = {
  fair: html`<b>Fair rules.</b> The rider ahead holds a line, and each sees the other 0.2 s late.`,
  original: html`<b>Original rules.</b> The rider ahead may block until the last 200 m.`,
};
const GAME_NAMES = Object.keys(GAMES) as PlayableGame[];

function entryOn(board: Board, publication: Publication): EntryView {
  return (id) => {
    const file = publication.files.find(({ entries }) =>
      entries.some((one) => one.id === id && one.game === board.game),
    );
    const canReplay = board.rows.some(({ entry }) => entry === id) && (!file || runsInPage(file));
    const link = canReplay && replayLink(publication, board, id);
    const replay = link
      ? html`<a class="replay" href="${link}" aria-label="Replay ${id}" title="Replay"></a>`
      : html`<span class="replay"></span>`;
    const name = file ? html`<a href="#${cardId(file)}">${id}</a>` : html`<span>${id}</span> <small>baseline</small>`;
    return html`<span class="entry">${replay}${name}</span>`;
  };
}

const withNote = (table: Table, entryView: EntryView): Html =>
  html`${sortableTable(table, entryView)}<p class="muted">${table.note}</p>`;

function heatMapOf(board: Board): Promise<Html> | null {
  if (board.kind !== "round-robin" && board.kind !== "fair-round-robin") return null;
  return payoffHeatMap(
    board.rows.map(({ entry }) => entry),
    board.rows.map(({ margins }) => margins),
  );
}

async function gameSection(game: GameName, tables: readonly Table[], publication: Publication): Promise<Content> {
  const panels = tables.flatMap((table, i) => {
    const board = publication.leaderboard.boards.find(({ id }) => id === table.id);
    return board?.game === game ? [{ table, board, id: `board-${i}` }] : [];
  });
  const title = isPlayable(game) ? GAMES[game].title : game;
  const heatMaps = await Promise.all(panels.map(({ board }) => heatMapOf(board)));
  const buttons = panels.map(({ table: { rules }, board, id }, i) => {
    const label = rules ? board.id.split(": ")[1] : board.id.slice(game.length).replace(/^(:| on) /, "");
    const heading = rules && rules !== panels[i - 1]?.table.rules && html`<p>${RULES_HEADINGS[rules]}</p>`;
    return html`${heading}<button aria-controls="${id}" aria-pressed="${String(i === 0)}">${label}</button>`;
  });
  return html`<section id="${isPlayable(game) ? game : `game-${game}`}"><h2>${title}</h2>
<div class="chooser" role="group" aria-label="${title} boards">${buttons}</div>
${panels.map(({ table, board, id }, i) => html`<div id="${id}"${i > 0 && " hidden"}>${withNote(table, entryOn(board, publication))}${heatMaps[i]}</div>`)}
</section>`;
}

function provenance({ leaderboard, paths, plugins, board, reused }: Publication): Html {
  const ranges = leaderboard.boards.flatMap((board) => ("seeds" in board ? [board.seeds] : []));
  const [widest] = ranges.sort((a, b) => b.count - a.count);
  const seeds = widest ? ["--seeds", `${widest.first}..${widest.first + widest.count - 1}`] : [];
  const origin = reused
    ? `These boards are reused from a file of derny ${leaderboard.derny}, and were not ridden again for this page. A policy that has changed since then replays as it is now.`
    : `Every entry was ridden for this page by derny ${leaderboard.derny}, or earlier by the same code on the same machine. No score was read from a run.`;
  return html`<section id="method"><h2>Check the boards</h2><p>${origin} To ride them yourself:</p>
${commandBlock(["derny leaderboard", ...paths.map(shellWord), ...plugins.map((path) => `--plugin ${shellWord(path)}`), ...board.map((words) => `--board ${shellWord(words)}`), ...seeds, "--fresh"].join(" "))}</section>`;
}

export async function boardsPage(publication: Publication, attach: Attach, script: string): Promise<string> {
  const { leaderboard, files, reused } = publication;
  const tables = tablesOf(leaderboard);
  const games = [...new Set(shownBoards(leaderboard.boards).map(({ game }) => game))];
  const others = tables.filter((table) => !leaderboard.boards.some(({ id }) => id === table.id));
  const body = html`<header class="hero">${TRACK_ART}<div>
<h1>Watch the agents race.<br>Then try to beat them.</h1>
<p>${leaderboard.entries.length} entries on ${leaderboard.boards.length} boards, on the same engines that you can ride here.
${reused && html`<a href="#method">The boards are reused from an earlier ride.</a>`}</p>
${GAME_NAMES.map((game) => html`<a class="button" href="${PAGES[game]}${GAMES[game].hash}">${GAMES[game].invitation}</a> `)}
</div></header>
<main>
${await Promise.all(games.map((game) => gameSection(game, tables, publication)))}
${others.map((table) => html`<section><h2>${table.title}</h2>${withNote(table, (id) => id)}</section>`)}
${provenance(publication)}
${files.length > 0 && html`<h2 class="part">Runs and policies</h2>`}
${await Promise.all(files.map((file) => runCard(file, attach)))}
</main>`;
  return sitePage({ name: "boards", css: BOARDS_CSS, body, data: null, script });
}
