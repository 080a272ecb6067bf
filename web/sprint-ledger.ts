import { kilojoules } from "../env/core/format.ts";
import type { Ledger } from "../env/sprint/rider.ts";

const ROWS: Record<string, (ledger: Ledger) => string> = {
  Time: ({ time }) => (time === null ? "" : `${time.toFixed(3)} s`),
  "Finish speed": ({ finishSpeed }) => `${(3.6 * finishSpeed).toFixed(1)} km/h`,
  "At the pedals": ({ work }) => kilojoules(work),
  "Saved by the wheel": ({ saved }) => kilojoules(saved),
  "Lost by being blocked": ({ blockedEnergy }) => kilojoules(blockedEnergy),
  "Refused moves": ({ refusedMoves }) => refusedMoves.toFixed(0),
  "Metres led": ({ metresLed }) => metresLed.toFixed(0),
  "Metres ridden": ({ metresRidden }) => metresRidden.toFixed(1),
  "W′ left": ({ wPrimeLeft }) => kilojoules(wPrimeLeft),
};

/** A name, your figure and the rival's, as the terminal, the report and the game show them. */
export const ledgerRows = ({ you, rival }: { you: Ledger; rival: Ledger }): string[][] =>
  Object.entries(ROWS).map(([name, show]) => [name, show(you), show(rival)]);
