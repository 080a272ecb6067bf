import type { Policy } from "../../agents/export/source.ts";
import { InputError } from "../../env/core/errors.ts";
import { percent, signed } from "../../env/core/format.ts";
import { mean } from "../../env/core/math.ts";
import { seedsIn } from "../../env/core/random.ts";
import { validate } from "../../env/core/validate.ts";
import { isForOpenSprint } from "../../env/sprint/ids.ts";
import { LEG_NAMES } from "../../env/sprint/legs.ts";
import { summary } from "../../env/sprint/race.ts";
import type { Ledger } from "../../env/sprint/rider.ts";
import { isSeeded, SEEDED_RIVALS, type SeededRival } from "../../env/sprint/seeded.ts";
import { coinsSchema, type RaceOptions, raceFields, STARTS, type Start } from "../../env/sprint/setup.ts";
import { type RaceTrace, type RiderSample, traceRace, tracesCsv } from "../../env/sprint/telemetry.ts";
import { asRival, checkRaceRepeats, readsOthersLegs, tally, withRace } from "../../experiments/games/sprint/races.ts";
import { splitReference } from "../../experiments/host/code.ts";
import { refuseExits } from "../../experiments/host/failure.ts";
import { jobOf, runIsolated } from "../../experiments/host/pool.ts";
import { claimOutput } from "../../experiments/store/outputs.ts";
import {
  ADVICE_KEY,
  adviceFrom,
  adviceRows,
  OPEN_CHAMPION,
  outcomeOf,
  START_NAMES,
} from "../../planning/sprint/advice.ts";
import { type BothLegs, LEG_LABELS, legText, SIDES, untrainedWarning } from "../../planning/sprint/legs.ts";
import type { Lineup } from "../../web/sprint-game/lineup.ts";
import { ledgerRows } from "../../web/sprint-ledger.ts";
import { type Command, type Flags, type Output, valued } from "../cli/command.ts";
import { forceOption, numberFlag, overwriteFrom, textFlag, warn } from "../cli/flags.ts";
import { hangOption, hangSecondsFrom, trustFrom, trustOption } from "../cli/hangs.ts";
import {
  delayFrom,
  delayOption,
  jitterFrom,
  POLICY_ARGUMENT,
  rulesFrom,
  rulesOption,
  seedsFrom,
  seedsOption,
} from "../cli/racing.ts";
import { givenLegFlag, legOptions, legsFrom, type Sprinter, sprinterFrom } from "../cli/sprinters.ts";
import { table } from "../cli/table.ts";
import type { Watched } from "../cli/watch-page.ts";

const MAX_TRACED_RACES = 2000;

/** The options that all the races share. */
type Terms = Pick<Lineup, "rules" | "legs" | "jitter" | "delay" | "coins" | "riders" | "showsLegs">;

async function lineupFrom(flags: Flags) {
  const legFlag = givenLegFlag(flags);
  if (legFlag && flags.riders) throw new InputError(`--riders and --${legFlag} both set the legs; give only one`);
  if (!legFlag && flags.policy === undefined) {
    throw new InputError(`name a policy, such as champion; or give legs, such as --rider kicker, for ${OPEN_CHAMPION}`);
  }
  const given = legFlag ? legsFrom(flags) : undefined;
  const you = await sprinterFrom(textFlag(flags, "policy") ?? OPEN_CHAMPION, trustFrom(flags));
  const text = textFlag(flags, "rival") ?? (given && OPEN_CHAMPION);
  const named = text === undefined || isSeeded(text) ? text : await sprinterFrom(text, trustFrom(flags), "rival");
  const policies = [you, named].flatMap((rider) => (typeof rider === "object" ? rider.policy : []));
  const isOpen = policies.some(isForOpenSprint);
  const isDrawn = flags.riders ? flags.riders === "drawn" : isOpen;
  const riders = given?.riders ?? (isDrawn ? "drawn" : undefined);
  const rules = rulesFrom({ rules: flags.rules ?? (riders && "fair") }, named ? [you, named] : [you]);
  if (riders && rules !== "fair") throw new InputError("riders who differ ride only the fair rules; leave out --rules");
  const rival: Sprinter | SeededRival = named ?? (rules === "fair" ? "racer" : "standard");
  const coins = textFlag(flags, "coins")?.split(",").map(Number);
  const terms: Terms = {
    rules,
    legs: numberFlag(flags, "legs", raceFields.legs),
    jitter: jitterFrom(flags, rules, typeof rival === "string"),
    delay: delayFrom(flags, rules),
    coins: coins && validate(coinsSchema, coins, () => "--coins"),
    riders,
    showsLegs: policies.some(readsOthersLegs) || undefined,
  };
  const options: RaceOptions = {
    ...terms,
    riders: riders ?? (isOpen ? {} : undefined),
    rival: typeof rival === "string" ? rival : asRival(rival),
  };
  const start = flags.start ?? (riders ? "both" : "lead");
  const starts = start === "both" ? STARTS : [start as Start];
  return { you, rival, terms, options, starts, given, warning: given && isOpen && untrainedWarning(given.riders) };
}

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

function legsText({ riders, notes }: { riders: BothLegs; notes: string[] }): string {
  const rows = SIDES.map((side) => [
    side === "you" ? "You" : "Rival",
    ...LEG_NAMES.map((name) => legText(name, riders[side][name])),
  ]);
  return [table([["Legs", ...LEG_NAMES.map((name) => LEG_LABELS[name])], ...rows]), ...notes].join("\n");
}

const watched = (rider: Sprinter | SeededRival): Watched =>
  typeof rider === "string"
    ? { name: rider }
    : { name: rider.name, path: rider.path, about: (rider.policy as Policy).about };

/** All the riding, in the thread that calls it. */
async function raceSeeds(flags: Flags) {
  const { you, rival, terms, options, starts, given, warning } = await lineupFrom(flags);
  const seeds = seedsIn(seedsFrom(flags));
  const csvPath = textFlag(flags, "csv");
  if (csvPath && seeds.length > MAX_TRACED_RACES) throw new InputError(`--csv takes up to ${MAX_TRACED_RACES} seeds`);
  const writeCsv = csvPath && claimOutput(csvPath, overwriteFrom(flags));
  const traces: RaceTrace[] = [];
  const byStart = starts.map((start) => {
    checkRaceRepeats(you, { ...options, start, seed: seeds[0] });
    return seeds.map((seed) =>
      withRace(you.name, { ...options, start, seed }, (race) => {
        const samples = traceRace(race, you.policy);
        if (csvPath) traces.push({ seed, samples });
        const result = summary(race);
        const facts = SIDES.map((side) => ({ ...result[side], ...extremesOf(samples.map((sample) => sample[side])) }));
        return { seed, start, facts, ...outcomeOf(race, samples) };
      }),
    );
  });
  if (writeCsv) writeCsv(tracesCsv(traces));

  const results = byStart.flat();
  const sorted = results
    .map(({ seed, start, margin }) => ({ seed, start, margin }))
    .sort((a, b) => a.margin - b.margin);
  const picks = { Worst: sorted[0], Median: sorted[(sorted.length - 1) >> 1], Best: sorted[sorted.length - 1] };
  const { Worst: worst, Best: best } = picks;
  const { races, wins, meanMargin } = tally(results.map(({ margin }) => margin));
  const both = SIDES.map((_, i) => meanLedger(results.map(({ facts }) => facts[i])));
  const ledger = { you: both[0], rival: both[1] };
  const advice = Object.fromEntries(starts.map((start, i) => [start, adviceFrom(byStart[i])]));
  const riders = [you, rival].map(watched);

  const headline = [
    ["Rules", terms.riders === "drawn" ? `${terms.rules}, with legs drawn from each seed` : terms.rules],
    ["Wins", `${wins} of ${races} (${percent(wins / races)})`],
    ["Mean margin", `${signed(meanMargin, 3)} s, from ${signed(worst.margin, 3)} to ${signed(best.margin, 3)}`],
    ["Worst race", `seed ${worst.seed}, ${START_NAMES[worst.start].toLowerCase()}`],
  ];
  const rows = [
    ["Mean", ...riders.map(({ name }) => name)],
    ...ledgerRows(ledger),
    ["Lowest speed", ...both.map(({ lowestSpeed }) => `${(3.6 * lowestSpeed).toFixed(1)} km/h`)],
    ["Highest lane", ...both.map(({ highestLane }) => `${highestLane.toFixed(1)} m`)],
  ];
  const title = table([[`How ${you.name} rides against ${riders[1].name}:`]]);
  const howItRides = [title, table(adviceRows(advice)), ADVICE_KEY].join("\n");
  const parts = [given && legsText(given), table(headline, 2), (given || starts.length > 1) && howItRides, table(rows)];
  const json = {
    rules: terms.rules,
    ...(terms.riders && { riders: terms.riders }),
    races,
    wins,
    meanMargin,
    worstMargin: worst.margin,
    bestMargin: best.margin,
    worstSeed: worst.seed,
    worstStart: worst.start,
    starts: advice,
    ledger,
    warnings: warning ? [warning] : [],
  };
  return { json, text: parts.filter(Boolean).join("\n\n"), shown: { riders, terms, picks } };
}

export function raceFiles(flags: Flags): ReturnType<typeof raceSeeds> {
  refuseExits();
  return raceSeeds(flags);
}

const isFile = (text: unknown): boolean => splitReference(String(text)) !== undefined;

async function run(flags: Flags): Promise<Output> {
  const path = textFlag(flags, "watch");
  const writePage = path !== undefined && claimOutput(path, overwriteFrom(flags));
  const { json, text, shown } = await ([flags.policy, flags.rival].some(isFile)
    ? runIsolated(jobOf(import.meta.url, raceFiles, flags), hangSecondsFrom(flags))
    : raceSeeds(flags));
  json.warnings.forEach(warn);
  if (!writePage) return { json, text };
  const { watchPage } = await import("../cli/watch-page.ts");
  const page = await watchPage(shown.riders, (idOf) => {
    const [replay, rival] = shown.riders.map(idOf);
    return Object.entries(shown.picks).map(([name, { seed, start, margin }]) => ({
      label: `${name}: seed ${seed}, ${signed(margin, 3)} s`,
      lineup: { ...shown.terms, replay, rival, start, seed },
    }));
  });
  writePage(page);
  return { json: { ...json, watch: path }, text: `${text}\n\nOpen ${path} to watch the worst race.` };
}

export const race: Command = {
  usage: "race [policy]",
  summary: "Race a sprint policy over a range of seeds, or see how to race with your legs",
  positionals: {
    policy: `${POLICY_ARGUMENT}, or any name in the game's menus. Given legs, ${OPEN_CHAMPION} by default`,
  },
  options: {
    ...rulesOption,
    rival: valued(`${SEEDED_RIVALS.fair.join(", ")}, or any policy`, {
      defaultDescription: `racer; standard under the original rules; ${OPEN_CHAMPION} given legs`,
    }),
    start: valued("Your place at the start", {
      choices: [...STARTS, "both"],
      defaultDescription: "lead, or both where riders differ",
    }),
    riders: valued("Legs that each seed draws, or the same for both", {
      choices: ["drawn", "equal"],
      defaultDescription: "drawn if a policy is for OpenSprint-v1",
    }),
    legs: valued("A factor on the rival's CP and peak power", { defaultDescription: "1" }),
    jitter: valued("From 0 to 1: how much the seed varies the start", {
      defaultDescription: "1, or 0 against a seeded rival under the original rules",
    }),
    coins: valued("The leader's and the follower's coin, as A,B, to ride a board's race again"),
    ...delayOption,
    ...seedsOption,
    ...trustOption,
    ...hangOption,
    csv: valued("Write the telemetry, ten rows a second of each race, to this file"),
    watch: valued("Write a page that replays these races, and opens on the worst, to this file"),
    ...forceOption,
    ...legOptions,
  },
  examples: [
    ["derny race lead-and-jump --rival patient", "A script on the test seeds"],
    ["derny race mine.mjs#crawl --start both --watch worst.html", "Your own policy, and why it loses"],
    ["derny race --rider long --rival-rider kicker", "How a long sprinter should race a kicker"],
    ["derny race --rider me.json --peak-power 1400 --rival-weight 200lb", "The same for your own legs"],
  ],
  run,
};
