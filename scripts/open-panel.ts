/** Makes the panel of the board for `OpenSprint-v1`, from the published open champion. */
import { BASELINES } from "../agents/baselines.ts";
import { compileFast } from "../agents/sprint/networks.ts";
import { ratingOf } from "../experiments/games/rating.ts";
import { roundsOf } from "../experiments/games/sprint/boards/field.ts";
import { MEETING } from "../experiments/games/sprint/boards/meetings.ts";
import { type Panel, readPanel } from "../experiments/games/sprint/boards/panel.ts";
import { readOpenChampion } from "../experiments/games/sprint/open-champion.ts";

/** The first is the anchor of the scale, as on the main board. */
const SHARED_MEMBERS = [
  "standard",
  "racer",
  "from-the-gun",
  "long-sprint",
  "late-kick",
  "panel cma-es",
  "panel champion",
];
const ANCHOR_RATING = 1500;
const SEEDS = { first: 0, count: 200 };
/** Far more than the ratings need to settle to a point. */
const SWEEPS = 200;

export function makeOpenPanel(): Panel {
  const policies = [{ name: "open panel champion", source: readOpenChampion() }];
  const networks = [...readPanel("fair-field").policies, ...policies];
  const players = [...SHARED_MEMBERS, ...policies.map(({ name }) => name)].map((name) => {
    const trained = networks.find((policy) => policy.name === name);
    return { name, policy: trained ? compileFast(trained.source) : BASELINES.sprint[name], isBaseline: true };
  });
  const terms = { rules: "fair", riders: "drawn", seeds: SEEDS } as const;
  const won = players.map((one, i) => players.slice(0, i).map((other) => roundsOf(MEETING.run(terms, [one, other]))));
  const rounds = (i: number, j: number) => won[i][j] ?? won[j][i].map((round) => round.map((points) => 1 - points));

  // Bradley and Terry's fit: each member in turn takes the rating that its results earn against the others'.
  let ratings = players.map(() => ANCHOR_RATING);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const i of ratings.keys()) {
      ratings[i] = ratingOf(ratings.flatMap((rating, j) => (i === j ? [] : { rating, rounds: rounds(i, j) }))).value;
    }
    ratings = ratings.map((rating) => rating - ratings[0] + ANCHOR_RATING);
  }
  const rated = players.map(({ name }, i) => [name, Math.round(ratings[i])] as const).sort(([, a], [, b]) => b - a);
  return { version: 1, ratings: Object.fromEntries(rated), policies };
}
