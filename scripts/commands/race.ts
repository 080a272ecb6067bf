import { InputError } from "../../env/core/errors.ts";
import { percent, signed } from "../../env/core/format.ts";
import { mean } from "../../env/core/math.ts";
import { seedsIn } from "../../env/core/random.ts";
import { summary } from "../../env/sprint/race.ts";
import type { Ledger } from "../../env/sprint/rider.ts";
import { isSeeded, SEEDED_RIVALS } from "../../env/sprint/seeded.ts";
import { type RaceOptions, raceFields, STARTS, type Start } from "../../env/sprint/setup.ts";
import { type RaceSample, type RiderSample, traceRace, tracesCsv } from "../../env/sprint/telemetry.ts";
import { asRival, checkRaceRepeats, type NamedPolicy, tally, withRace } from "../../experiments/games/sprint/races.ts";
import { splitReference } from "../../experiments/host/code.ts";
import { refuseExits } from "../../experiments/host/failure.ts";
import { jobOf, runIsolated } from "../../experiments/host/pool.ts";
import { claimOutput } from "../../experiments/store/outputs.ts";
import { ledgerRows } from "../../web/sprint-ledger.ts";
import { type Command, type Flags, type Output, valued } from "../cli/command.ts";
import { forceOption, numberFlag, overwriteFrom, textFlag } from "../cli/flags.ts";
import { hangOption, hangSecondsFrom, trustFrom, trustOption } from "../cli/hangs.ts";
import {
  delayFrom,
  delayOption,
  jitterFrom,
  POLICY_ARGUMENT,
  policyFrom,
  rulesFrom,
  rulesOption,
  seedsFrom,
  seedsOption,
} from "../cli/racing.ts";
import { table } from "../cli/table.ts";

const MAX_TRACED_RACES = 2000;

async function lineupFrom(flags: Flags): Promise<{ you: NamedPolicy; options: RaceOptions }> {
  const you = await policyFrom(flags.policy as string, trustFrom(flags));
  const text = textFlag(flags, "rival");
  const named = text === undefined || isSeeded(text) ? text : await policyFrom(text, trustFrom(flags), "rival");
  const rules = rulesFrom(flags, named ? [you, named] : [you]);
  const rival = named ?? (rules === "fair" ? "racer" : "standard");
  const options = {
    rules,
    rival: typeof rival === "string" ? rival : asRival(rival),
    start: flags.start as Start,
    legs: numberFlag(flags, "legs", raceFields.legs),
    jitter: jitterFrom(flags, rules, typeof rival === "string"),
    delay: delayFrom(flags, rules),
  };
  return { you, options };
}

const rivalName = ({ rival }: RaceOptions): string => (typeof rival === "function" ? rival.name : String(rival));

type RaceFacts = Ledger & { lowestSpeed: number; highestLane: number };

function extremesOf(samples: RiderSample[]): Omit<RaceFacts, keyof Ledger> {
  return {
    lowestSpeed: Math.min(...samples.map(({ speed }) => speed)),
    highestLane: Math.max(...samples.map(({ lane }) => lane)),
  };
}

function meanLedger(ledgers: RaceFacts[]): RaceFacts {
  const fields = Object.keys(ledgers[0]) as (keyof RaceFacts)[];
  const means = fields.map((field) => [field, mean(ledgers.map((ledger) => Number(ledger[field])))]);
  return { ...Object.fromEntries(means), finished: ledgers.every(({ finished }) => finished) };
}

const isFile = (text: unknown): boolean => splitReference(String(text)) !== undefined;

/** The whole command, in the thread that calls it. */
async function raceSeeds(flags: Flags): Promise<Output> {
  const { you, options } = await lineupFrom(flags);
  const { name, policy } = you;
  const seeds = seedsIn(seedsFrom(flags));
  const csvPath = textFlag(flags, "csv");
  if (csvPath && seeds.length > MAX_TRACED_RACES) throw new InputError(`--csv takes up to ${MAX_TRACED_RACES} seeds`);
  const writeCsv = csvPath && claimOutput(csvPath, overwriteFrom(flags));
  checkRaceRepeats(you, { ...options, seed: seeds[0] });
  const traces: { seed: number; samples: RaceSample[] }[] = [];
  const results = seeds.map((seed) =>
    withRace(name, { ...options, seed }, (race) => {
      const samples = traceRace(race, policy);
      if (csvPath) traces.push({ seed, samples });
      const result = summary(race);
      const extended = (rider: "you" | "rival"): RaceFacts => ({
        ...result[rider],
        ...extremesOf(samples.map((sample) => sample[rider])),
      });
      return { margin: result.margin, you: extended("you"), rival: extended("rival") };
    }),
  );
  if (writeCsv) writeCsv(tracesCsv(traces));

  const margins = results.map(({ margin }) => margin as number);
  const sorted = margins.toSorted((a, b) => a - b);
  const [worstMargin, bestMargin] = [sorted[0], sorted[sorted.length - 1]];
  const { races, wins, meanMargin } = tally(margins);
  const ledger = {
    you: meanLedger(results.map(({ you }) => you)),
    rival: meanLedger(results.map(({ rival }) => rival)),
  };
  const headline = [
    ["Rules", `${options.rules}`],
    ["Wins", `${wins} of ${races} (${percent(wins / races)})`],
    ["Mean margin", `${signed(meanMargin, 3)} s, from ${signed(worstMargin, 3)} to ${signed(bestMargin, 3)}`],
  ];
  const both = [ledger.you, ledger.rival];
  const rows = [
    ["Mean", name, rivalName(options)],
    ...ledgerRows(ledger),
    ["Lowest speed", ...both.map(({ lowestSpeed }) => `${(3.6 * lowestSpeed).toFixed(1)} km/h`)],
    ["Highest lane", ...both.map(({ highestLane }) => `${highestLane.toFixed(1)} m`)],
  ];
  return {
    json: { rules: options.rules, races, wins, meanMargin, worstMargin, bestMargin, ledger },
    text: `${table(headline, 2)}\n\n${table(rows)}`,
  };
}

export function raceFiles(flags: Flags): Promise<Output> {
  refuseExits();
  return raceSeeds(flags);
}

export const race: Command = {
  usage: "race <policy>",
  summary: "Race a sprint policy over a range of seeds",
  positionals: { policy: POLICY_ARGUMENT },
  options: {
    ...rulesOption,
    rival: valued(`${SEEDED_RIVALS.fair.join(", ")}, or any policy`, {
      defaultDescription: "racer, or standard under the original rules",
    }),
    start: valued("Your place at the start", { choices: STARTS, default: "lead" }),
    legs: valued("A factor on the rival's CP and peak power", { defaultDescription: "1" }),
    jitter: valued("From 0 to 1: how much the seed varies the start", {
      defaultDescription: "1, or 0 against a seeded rival under the original rules",
    }),
    ...delayOption,
    ...seedsOption,
    ...trustOption,
    ...hangOption,
    csv: valued("Write the telemetry, ten rows a second of each race, to this file"),
    ...forceOption,
  },
  examples: [
    ["derny race lead-and-jump --rival patient", "A script on the test seeds"],
    ["derny race late-jump --rules fair", "Under the fair rules, against racer"],
    ["derny race mine.mjs#crawl --seeds 7 --csv race.csv", "Your own policy, with telemetry"],
  ],
  run: (flags) =>
    [flags.policy, flags.rival].some(isFile)
      ? runIsolated(jobOf(import.meta.url, raceFiles, flags), hangSecondsFrom(flags))
      : raceSeeds(flags),
};
