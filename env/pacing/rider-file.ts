import { z } from "zod";
import { InputError } from "../core/errors.ts";
import { checkFormatVersion, validate } from "../core/validate.ts";
import { type Rider, riderFields } from "./rider.ts";

const FORMAT = "derny-rider";
const VERSION = 1;

const riderFileSchema = riderFields.extend({ format: z.literal(FORMAT), version: z.literal(VERSION) });

export function riderFileJson(fields: Partial<Rider>): string {
  return `${JSON.stringify({ format: FORMAT, version: VERSION, ...fields }, null, 2)}\n`;
}

/** Takes the parsed JSON of a rider file. Gives only the fields that it sets, so that they can lie over others. */
export function parseRiderFile(document: unknown): Partial<Rider> {
  if ((document as { format?: unknown } | null)?.format !== FORMAT) {
    throw new InputError(`not a rider file, which starts {"format": "${FORMAT}", "version": ${VERSION}`);
  }
  checkFormatVersion(document, "rider file", VERSION);
  validate(riderFileSchema, document);
  const { format: _format, version: _version, ...fields } = document as z.input<typeof riderFileSchema>;
  return fields;
}
