/** The top of the boards' page: the race that plays there, and the ways into the games. */
import { RULES } from "../../env/sprint/constants.ts";
import { SEEDED_RIVALS } from "../../env/sprint/seeded.ts";
import { replayBarHtml } from "../browser/replay-bar.ts";
import { type Html, html } from "../html.ts";
import { type GameData, PAGES } from "../site/game-data.ts";
import { GAUGES_HTML } from "../sprint-game/gauges.ts";
import type { Lineup } from "../sprint-game/lineup.ts";
import { championOf, mainBoard } from "./ladders.ts";
import type { Publication } from "./publication.ts";
import { canReplay, fileOf } from "./replays.ts";
import { TRACK_ART } from "./style.ts";

/** What the page needs to ride its races. */
export interface Feature {
  data: GameData;
  /** Of the first race. */
  lineup: Lineup;
  /** How many seeds the board has, from that race's. */
  seedCount: number;
  isChampion: boolean;
}

/** The champion, or else the best entry, against the hardest seeded rival. The fair rules come first. */
export function featureOf(publication: Publication): Feature | null {
  for (const rules of RULES.toSorted((a, b) => Number(b === "fair") - Number(a === "fair"))) {
    const board = mainBoard(publication.leaderboard, rules);
    if (!board || !("seeds" in board)) continue;
    const champion = championOf(publication, rules)?.entry.id;
    const id = champion ?? board.rows.find(({ entry }) => canReplay(publication, board, entry))?.entry;
    if (id === undefined) continue;
    const file = fileOf(publication, "sprint", id);
    const contenders = (file?.entries ?? []).filter((entry) => entry.id === id);
    const rival = rules === "fair" ? "racer" : SEEDED_RIVALS.original[0];
    return {
      data: {
        modules: file?.script ? [file.script] : [],
        contenders: contenders.map(({ policy, about }) => ({ id, module: 0, policy, about })),
        courses: [],
      },
      lineup: { rules, replay: id, rival, start: "follow", seed: board.seeds.first },
      seedCount: board.seeds.count,
      isChampion: champion !== undefined,
    };
  }
  return null;
}

function invitation({ lineup: { rules, rival }, isChampion }: Feature): string {
  const rider = isChampion ? "the champion" : "the best entry on the boards";
  return `In red is ${rider}, against the scripted ${rival} under the ${rules} rules. The race is ridden in this page, on the engine that the agents train on.`;
}

const RACE = html`<div id="feature">${GAUGES_HTML}
<div id="feature-stage"><canvas id="scene" role="img" aria-label="The race from above"></canvas><p id="feature-note"></p></div>
${replayBarHtml([0.25, 1, 2, 4], 2)}</div>`;

export function hero({ leaderboard, reused }: Publication, feature: Feature | null): Html {
  return html`<header class="hero"><div class="title"><h1>Watch the agents race.<br>Then try to beat them.</h1>
<p class="about">derny simulates bicycle races, a track sprint and a time trial. It trains agents for both, and plans your own race.</p></div>
${feature ? RACE : TRACK_ART}
<div class="pitch">${feature && html`<p>${invitation(feature)}</p>`}
<a class="button" href="${PAGES.sprint}">Race the sprint</a> <a class="button" href="${PAGES.pacing}">Ride the time trial</a>
<p>${leaderboard.entries.length} entries on ${leaderboard.boards.length} boards follow.
${reused && html`<a href="#method">They are reused from an earlier ride.</a>`}
derny is a TypeScript library and a command: <a href="#get">get it</a>.</p>
</div></header>`;
}
