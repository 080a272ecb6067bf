import { parse, stringify } from "devalue";
import { checkFormatVersion } from "../../env/core/validate.ts";
import { sha256 } from "./files.ts";

const FORMAT_VERSION = 1;
const HEADER = `derny-checkpoint ${FORMAT_VERSION}`;

/** A header line with the format's version and a checksum, then the state, exact to the bit. */
export function encodeCheckpoint(state: unknown): string {
  const body = stringify(state);
  return `${HEADER} ${sha256(body)}\n${body}`;
}

/** Undefined for a damaged checkpoint. Its trial starts again, which costs time but cannot change the result. */
export function decodeCheckpoint<State>(text: string): State | undefined {
  checkFormatVersion({ version: Number(/^derny-checkpoint (\d+)\s/.exec(text)?.[1]) }, "checkpoint", FORMAT_VERSION);
  const body = text.slice(text.indexOf("\n") + 1);
  return text.startsWith(`${HEADER} ${sha256(body)}\n`) ? parse(body) : undefined;
}
