import { InputError, readingFrom } from "../../../env/core/errors.ts";
import type { RecordedRide } from "../../../env/course/recorded-ride.ts";
import { readBytes } from "../../store/files.ts";

/**
 * Reads a ride that was recorded with a power meter.
 *
 * @param path A FIT, TCX, GPX or CSV file.
 * @returns The ride, and a sentence for each repair.
 */
export async function loadRide(path: string): Promise<{ ride: RecordedRide; warnings: string[] }> {
  if (/\.json$/i.test(path)) {
    throw new InputError(
      `${path}: JSON holds a plan or a rider, not a recorded ride; give a FIT, TCX, GPX or CSV file`,
    );
  }
  const bytes = readBytes(path);
  const { readRide } = await import("../../../env/course/read.ts");
  return readingFrom(path, () => readRide(bytes, path));
}
