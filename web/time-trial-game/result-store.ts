import { z } from "zod";
import { messageOf } from "../../env/core/errors.ts";
import { checkFormatVersion } from "../../env/core/validate.ts";
import { type Ghost, ghostDistanceAt, ghostFinishTime } from "../../env/pacing/ghost.ts";
import { riderSchema } from "../../env/pacing/rider.ts";
import { settingKey } from "./game.ts";

const STORAGE_KEY = "derny-time-trial";
const VERSION = 1;
const TRACE_POINTS = 600;

const traceSchema = z
  .object({ time: z.array(z.number()).min(2), distance: z.array(z.number()) })
  .refine(({ time, distance }) => time.length === distance.length);

const resultSchema = z.object({
  date: z.iso.datetime(),
  player: z.string(),
  course: z.string(),
  fingerprint: z.string(),
  rider: riderSchema,
  control: z.enum(["manual", "plan", "mixed"]),
  time: z.number().positive(),
  depletions: z.number(),
  work: z.number(),
  /** Only on the best result of a course and rider. */
  trace: traceSchema.optional(),
});
const storeSchema = z.object({ version: z.literal(VERSION), results: z.array(resultSchema) });

export type Result = z.output<typeof resultSchema>;

const keyOf = ({ fingerprint, rider }: Result): string => settingKey(fingerprint, rider);

/** A ride of any length in a few kilobytes, with its exact finish. */
export function thinTrace(trace: Ghost): Ghost {
  const end = ghostFinishTime(trace);
  const time = Array.from({ length: TRACE_POINTS }, (_, i) => Number(((i * end) / TRACE_POINTS).toFixed(3)));
  const distance = time.map((seconds) => Number(ghostDistanceAt(trace, seconds).toFixed(2)));
  return { time: [...time, end], distance: [...distance, ghostDistanceAt(trace, end)] };
}

function fastestFirst(results: readonly Result[]): Result[] {
  const seen = new Set<string>();
  return results
    .toSorted((a, b) => a.time - b.time)
    .map((result) => {
      const isBest = !seen.has(keyOf(result));
      seen.add(keyOf(result));
      return isBest ? result : { ...result, trace: undefined };
    });
}

/** Undefined for text that is no JSON, which a schema then refuses like any other damage. */
export function storedJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Finished rides: in local storage where it works, and otherwise for as long as the page is open. */
export class ResultStore {
  results: Result[] = [];
  /** What the player should know about the storage. */
  note = "";
  #saved: Result[] = [];
  #unsaved: Result[] = [];
  /** Names that were given after a finish and are not stored yet, by the date of the result. */
  readonly #lateNames = new Map<string, string>();

  constructor() {
    this.synchronise();
  }

  add(result: Result): void {
    this.#unsaved.push(result);
    this.synchronise();
  }

  rename(dates: readonly string[], player: string): void {
    for (const date of dates) this.#lateNames.set(date, player);
    this.synchronise();
  }

  resultsFor(key: string): Result[] {
    return this.results.filter((result) => keyOf(result) === key);
  }

  bestTrace(key: string): Ghost | undefined {
    return this.resultsFor(key)[0]?.trace;
  }

  /** Throws where the storage is blocked or holds a later version, which must not be written over. */
  #read(): Result[] {
    const text = localStorage.getItem(STORAGE_KEY);
    if (text === null) return [];
    const document = storedJson(text);
    checkFormatVersion(document, "list of results", VERSION);
    const { data } = storeSchema.safeParse(document);
    if (data) return data.results;
    localStorage.setItem(`${STORAGE_KEY}-damaged`, text);
    this.note = "Some stored results were damaged, and have been set aside.";
    const records = z.object({ results: z.array(z.unknown()) }).safeParse(document).data?.results;
    const sound = records?.flatMap((record) => resultSchema.safeParse(record).data ?? []) ?? this.#saved;
    this.#write(sound);
    return sound;
  }

  #write(results: Result[]): void {
    localStorage.setItem(STORAGE_KEY, JSON.stringify({ version: VERSION, results }));
  }

  #all(): Result[] {
    const named = (result: Result): Result => ({
      ...result,
      player: this.#lateNames.get(result.date) ?? result.player,
    });
    return fastestFirst([...this.#saved, ...this.#unsaved].map(named));
  }

  /** Reads before it writes, since another tab may have added results. */
  synchronise(): void {
    this.note = "";
    try {
      this.#saved = this.#read();
      if (this.#unsaved.length > 0 || this.#lateNames.size > 0) {
        const all = this.#all();
        this.#write(all);
        [this.#saved, this.#unsaved] = [all, []];
        this.#lateNames.clear();
      }
    } catch (error) {
      this.note = `New results last only until this page closes: ${messageOf(error)}`;
    }
    this.results = this.#all();
  }
}
