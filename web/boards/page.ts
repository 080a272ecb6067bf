import type { Board, GameName } from "../../experiments/store/leaderboard.ts";
import { REPLAY_BAR_CSS } from "../browser/replay-bar.ts";
import { payoffHeatMap } from "../charts/heat-map.ts";
import { type Content, type Html, html } from "../html.ts";
import { type Table, tablesOf } from "../leaderboard/tables.ts";
import { isPlayable, type PlayableGame } from "../site/game-data.ts";
import { sitePage } from "../site/shell.ts";
import { GAUGES_CSS } from "../sprint-game/gauges.ts";
import { commandBlock, quoted, shellWord } from "./commands.ts";
import { featureOf, hero } from "./hero.ts";
import type { Publication } from "./publication.ts";
import { fileOf, meetingLink, replayLink } from "./replays.ts";
import { type Attach, cardLink, runCard } from "./runs.ts";
import { BOARDS_CSS } from "./style.ts";
import { columnKey, type NameViews, sortableTable } from "./table.ts";

const GAME_TITLES: Record<PlayableGame, string> = { sprint: "Match sprint", pacing: "Time trial" };
const RULES_HEADINGS = {
  fair: html`<b>Fair rules.</b> The rider ahead holds a line, and each sees the other 0.2 s late.`,
  open: html`<b>Riders who differ.</b> The fair rules, with legs that each seed draws.`,
  original: html`<b>Original rules.</b> The rider ahead may block until the last 200 m.`,
};

/** A board's place in an address. It follows from the id alone, so a link outlives a change to the other boards. */
const boardAnchor = (id: string): string =>
  `board-${encodeURIComponent(id.replace(/[:,]? /g, "-")).replaceAll("'", "%27")}`;

function namesOn(board: Board, publication: Publication): NameViews {
  const withOtherConstants = new Set(board.rows.flatMap((row) => ("changedConstants" in row ? [row.entry] : [])));
  return {
    entry(id) {
      const file = fileOf(publication, board.game, id);
      const link = replayLink(publication, board, id);
      const replay = link
        ? html`<a class="replay" href="${link}" aria-label="Replay ${id}" title="Replay"></a>`
        : html`<span class="replay"></span>`;
      const kind = board.rows.some(({ entry, published }) => entry === id && published) ? "published" : "baseline";
      const name = file
        ? html`<a href="${cardLink(file, publication.leaderboard.boards, id)}">${id}</a>`
        : html`<span>${id}</span> <small>${kind}</small>`;
      const credit = file?.entries[0].credit;
      const author = credit && html` <small>${credit.author}</small>`;
      const edited = file?.hasChanged && html`<mark>changed since</mark>`;
      // The column that lists them is the last, which few screens show without scrolling.
      const constants = withOtherConstants.has(id) && html`<mark class="constants">changed constants</mark>`;
      return html`<span class="entry">${replay}${name}${author}${edited}</span>${constants}`;
    },
    opponent(id, opponent) {
      const link = meetingLink(publication, board, id, opponent);
      return link ? html`<a class="meeting" href="${link}" title="Replay this meeting">${opponent}</a>` : opponent;
    },
  };
}

const explained = (table: Table, views: NameViews): Html =>
  html`<p class="muted">${table.note}</p>${columnKey(table)}${sortableTable(table, views)}`;

function heatMapOf(board: Board, publication: Publication): Content {
  if (board.kind !== "finals" && board.kind !== "round-robin" && board.kind !== "fair-round-robin") return null;
  const names = board.rows.map(({ entry }) => entry);
  const payoffs = board.rows.map(({ margins }) => margins);
  return html`<h4>Every pairing</h4><p class="muted">Red is a win for the row. Choose a cell to watch that pairing; the arrow keys move between them.</p>
${payoffHeatMap(names, payoffs, (row, column) => meetingLink(publication, board, names[row], names[column]))}
<h4>Ranking</h4>`;
}

function gameSection(game: GameName, tables: readonly Table[], publication: Publication): Content {
  const panels = tables.flatMap((table) => {
    const board = publication.leaderboard.boards.find(({ id }) => id === table.id);
    return board?.game === game ? [{ table, board, anchor: boardAnchor(board.id) }] : [];
  });
  const title = isPlayable(game) ? GAME_TITLES[game] : game;
  const groups = panels.map(({ table, board }) => (board.kind === "open-field" ? "open" : table.rules));
  const tabs = panels.map(({ table: { rules }, board, anchor }, i) => {
    const label = rules ? board.id.split(": ")[1] : board.id.slice(game.length).replace(/^(:| on) /, "");
    const group = groups[i];
    const heading = group && group !== groups[i - 1] && html`<p>${RULES_HEADINGS[group]}</p>`;
    return html`${heading}<a id="${anchor}" href="#${anchor}" aria-controls="panel-${anchor}" aria-current="${String(i === 0)}">${label}</a>`;
  });
  const contents = panels.map(
    ({ table, board, anchor }, i) =>
      html`<div class="board" id="panel-${anchor}"${i > 0 && " hidden"}><h3>${table.title}</h3>
${heatMapOf(board, publication)}${explained(table, namesOn(board, publication))}</div>`,
  );
  return html`<section id="${isPlayable(game) ? game : `game-${game}`}"><h2>${title}</h2>
<div class="chooser" role="group" aria-label="${title} boards">${tabs}</div>${contents}</section>`;
}

const GETTING = html`<section id="get"><h2>Get derny</h2>
<p>It needs a current Node.js. In a clone of its repository, this builds it and plans a first race:</p>
${commandBlock("npm install && npm start")}
<p>This gives another project the library, and the command as <code>npx derny</code>. The clone's README leads to the manual.</p>
${commandBlock("npm install git+file:///path/to/derny")}</section>`;

function provenance({ leaderboard, paths, plugins, board, reused }: Publication): Html {
  const { season } = leaderboard;
  const ranges = leaderboard.boards.flatMap((board) => ("seeds" in board ? [board.seeds] : []));
  const seeds = season === null ? ranges.sort((a, b) => b.count - a.count)[0] : leaderboard.seeds;
  const command = [
    "derny leaderboard",
    ...paths.map(shellWord),
    ...plugins.map((path) => `--plugin ${shellWord(path)}`),
    ...board.map((words) => `--board ${shellWord(words)}`),
    ...(seeds ? [`--seeds ${seeds.first}..${seeds.first + seeds.count - 1}`] : []),
    ...(season === null ? [] : [`--season=${quoted(season)}`]),
    ...(leaderboard.entries.some(({ published }) => published) ? [] : ["--alone"]),
    "--fresh",
  ];
  const origin = reused
    ? `These boards are reused from a file of derny ${leaderboard.derny}, and were not ridden again for this page. A policy is marked if its hash in that file shows a change since.`
    : `Every entry was ridden for this page by derny ${leaderboard.derny}, or earlier by the same code, on the same machine or for the published boards. No score was read from a run.`;
  return html`<section id="method"><h2>Check the boards</h2><p>${origin} To ride them yourself:</p>
${commandBlock(command.join(" "))}</section>`;
}

export async function boardsPage(publication: Publication, attach: Attach, script: string): Promise<string> {
  const { leaderboard, files } = publication;
  const tables = tablesOf(leaderboard);
  const games = [...new Set(leaderboard.boards.map(({ game }) => game))];
  const others = tables.filter((table) => !leaderboard.boards.some(({ id }) => id === table.id));
  const feature = featureOf(publication);
  const body = html`${hero(publication, feature)}
<main>
${games.map((game) => gameSection(game, tables, publication))}
${others.map((table) => html`<section><h2>${table.title}</h2>${explained(table, { entry: (id) => id })}</section>`)}
${GETTING}
${provenance(publication)}
${files.length > 0 && html`<h2 class="part">Runs and policies</h2>`}
${await Promise.all(files.map((file) => runCard(file, leaderboard.boards, attach)))}
</main>`;
  return sitePage({ name: "boards", css: REPLAY_BAR_CSS + GAUGES_CSS + BOARDS_CSS, body, data: feature, script });
}
