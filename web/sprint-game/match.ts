/** Best of three, with the lead changing from race to race. */

import { signed } from "../../env/core/format.ts";
import type { Start } from "../../env/sprint/setup.ts";
import { freshLineup, type Lineup } from "./lineup.ts";

const RACES_TO_WIN = 2;

const swapped = (start: Start): Start => (start === "lead" ? "follow" : "lead");
const raceName = ({ won = 0, lost = 0, start }: Lineup): string => `Race ${won + lost + 1}: you ${start}`;

/** A dead heat counts for nobody. */
const scoreAfter = ({ won = 0, lost = 0 }: Lineup, margin: number) => ({
  won: won + Number(margin > 0),
  lost: lost + Number(margin < 0),
});

export const winsMatch = (lineup: Lineup, margin: number): boolean =>
  !lineup.replay && scoreAfter(lineup, margin).won === RACES_TO_WIN;

/** The fair rules always do so, and say so themselves. */
const jitterNote = ({ rules, jitter }: Lineup): string =>
  rules === "original" && jitter ? " The seed varies the start." : "";

/** A replay is one race, and a board's figure is a mean over many. */
function replayNote({ seed, start, races, meanMargin }: Lineup): string {
  const race = `seed ${seed}, starting ${start === "lead" ? "in front" : "behind"}`;
  if (races === undefined) return `One race: ${race}.`;
  const mean = meanMargin === undefined ? "" : ` Their mean margin is ${signed(meanMargin, 3)} s.`;
  return `One race of the board's ${races}: ${race}.${mean}`;
}

/** What this race is, in a line. */
export function introduction(lineup: Lineup): string {
  const { replay, won = 0, lost = 0 } = lineup;
  if (replay) return replayNote(lineup) + jitterNote(lineup);
  return `Best of three${won + lost > 0 ? `, at ${won}–${lost}` : ""}. ${raceName(lineup)}, in red.${jitterNote(lineup)}`;
}

export interface Sequel {
  /** How the match stands. */
  standing: string;
  /** Of the button that leads on. */
  label: string;
  lineup: Lineup;
}

/** What follows a race that ended with this margin. */
export function sequelOf(lineup: Lineup, margin: number, ladder: readonly string[]): Sequel {
  const seed = lineup.seed + 1;
  if (lineup.replay) {
    const next = seed <= (lineup.lastSeed ?? -1) ? lineup : freshLineup(lineup);
    return { standing: replayNote(lineup), label: "Next seed", lineup: { ...next, seed } };
  }
  const { won, lost } = scoreAfter(lineup, margin);
  const next = freshLineup({ ...lineup, seed, start: swapped(lineup.start) });
  if (Math.max(won, lost) < RACES_TO_WIN) {
    const going = { ...next, won, lost };
    return { standing: `The match stands at ${won}–${lost}.`, label: raceName(going), lineup: going };
  }
  if (won < lost) return { standing: `You lose the match ${won}–${lost}.`, label: "Rematch", lineup: next };
  const standing = `You win the match ${won}–${lost}.`;
  const rival = ladder.includes(lineup.rival) && ladder[ladder.indexOf(lineup.rival) + 1];
  if (!rival) return { standing, label: "Rematch", lineup: next };
  return { standing, label: `Next: ${rival}`, lineup: freshLineup({ ...next, rival }) };
}
