import FitParser, { type ParsedFit } from "fit-file-parser";
import { InputError, messageOf } from "../core/errors.ts";
import { checkSampleCount } from "./limits.ts";
import type { Recording } from "./recording.ts";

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

/** Reads the records of a course or an activity. Each stop of the timer ends a segment. */
export function readFit(bytes: Uint8Array): Recording {
  const { records = [], events = [], messages } = decode(bytes);
  if (records.length === 0) throw new InputError("the file has no track points; it is not a course or an activity");
  checkSampleCount(records.length);
  const stops = events
    .filter(({ event, event_type }) => event === "timer" && String(event_type).startsWith("stop"))
    .map(({ timestamp }) => secondsOf(timestamp));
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
      segment,
    };
  });
  return { name: messages?.course?.[0]?.name?.trim(), samples, warnings: [] };
}
