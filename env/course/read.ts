import { InputError } from "../core/errors.ts";
import { cleanRecording, DEFAULT_SMOOTH_M } from "./clean.ts";
import type { Course } from "./course.ts";
import { readCsv } from "./csv.ts";
import { readFit } from "./fit.ts";
import { readGpx } from "./gpx.ts";
import { checkFileSize } from "./limits.ts";
import { readTcx } from "./tcx.ts";

const READERS = new Map([
  ["gpx", readGpx],
  ["tcx", readTcx],
  ["fit", readFit],
  ["csv", readCsv],
  ["tsv", readCsv],
  ["txt", readCsv],
]);

/** Reads and cleans a course file, whose name gives the format. An `InputError` states the cause but not the file. */
export function readCourse(
  bytes: Uint8Array,
  fileName: string,
  { smoothM = DEFAULT_SMOOTH_M }: { smoothM?: number } = {},
): { course: Course; warnings: string[] } {
  checkFileSize(bytes.length);
  const [, stem = "", extension = ""] = /([^/\\]*)\.([^./\\]+)$/.exec(fileName) ?? [];
  const read = READERS.get(extension.toLowerCase());
  if (!read) throw new InputError(`a course file's name must end in one of .${[...READERS.keys()].join(", .")}`);
  if (bytes.length === 0) throw new InputError("the file is empty");
  const recording = read(bytes);
  return cleanRecording(recording, recording.name || stem, smoothM);
}
