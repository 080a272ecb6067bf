import FitParser, { type ParsedFit } from "fit-file-parser";
import { InputError, messageOf } from "../core/errors.ts";
import { checkSampleCount } from "./limits.ts";
import { type Recording, sportNamed } from "./recording.ts";

function decode(bytes: Uint8Array): ParsedFit {
  let decoded: ParsedFit | undefined;
  let cause: string | undefined;
  try {
    new FitParser({ force: false }).parse(new Uint8Array(bytes).buffer, (error, data) => {
      cause = error;
      decoded = data;
    });
  } catch (error) {
    cause = messageOf(error);
  }
  if (decoded) return decoded;
  if (cause === "File data exceeds input length")
    throw new InputError("the file ends early; export or download it again");
  throw new InputError(`not a valid FIT file (${cause})`);
}

const secondsOf = (timestamp: Date | string | undefined): number => new Date(timestamp ?? NaN).getTime() / 1000;

/** Gives the sport at a moment. Each session of a multisport file lasts until the next one starts. */
function sportsOf({ sessions = [], sports = [] }: ParsedFit): (seconds: number) => string | undefined {
  const legs = sessions.map(({ start_time, sport }) => ({
    start: secondsOf(start_time),
    sport: sportNamed(String(sport)),
  }));
  // A device writes its sessions last, so a file that was cut short has only the sport that it began with.
  const first = legs.length > 0 || sports.length !== 1 ? legs[0]?.sport : sportNamed(String(sports[0].sport));
  return (seconds) => (legs.findLast(({ start }) => start <= seconds) ?? { sport: first }).sport;
}

function isIndoors({ sessions = [], file_ids = [] }: ParsedFit): boolean {
  return (
    sessions.some(({ sub_sport }) => /^(indoor_cycling|spin|virtual_activity)$/.test(String(sub_sport))) ||
    file_ids.some(({ manufacturer }) => manufacturer === "zwift")
  );
}

/** Reads the records of a course or an activity. Each stop of the timer ends a segment. */
export function readFit(bytes: Uint8Array): Recording {
  const file = decode(bytes);
  const { records = [], events = [], messages } = file;
  if (records.length === 0) throw new InputError("the file has no track points; it is not a course or an activity");
  checkSampleCount(records.length);
  const stops = events
    .filter(({ event, event_type }) => event === "timer" && String(event_type).startsWith("stop"))
    .map(({ timestamp }) => secondsOf(timestamp));
  const sportAt = sportsOf(file);
  let segment = 0;
  const samples = records.map((record) => {
    const seconds = secondsOf(record.timestamp);
    while (stops[segment] < seconds) segment++;
    return {
      latitude: record.position_lat ?? NaN,
      longitude: record.position_long ?? NaN,
      elevation: record.enhanced_altitude ?? record.altitude ?? NaN,
      distance: record.distance ?? NaN,
      seconds,
      watts: record.power ?? NaN,
      speed: record.enhanced_speed ?? record.speed ?? NaN,
      cadence: record.cadence ?? NaN,
      celsius: record.temperature ?? NaN,
      sport: sportAt(seconds),
      segment,
    };
  });
  return { name: messages?.course?.[0]?.name?.trim(), samples, isIndoors: isIndoors(file), warnings: [] };
}
