import { parse, stringify } from "devalue";
import { sha256 } from "./files.ts";

const HEADER = "derny-checkpoint 1";

/** A header line with the format's version and a checksum, then the state, exact to the bit. */
export function encodeCheckpoint(state: unknown): string {
  const body = stringify(state);
  return `${HEADER} ${sha256(body)}\n${body}`;
}

/** Undefined for a damaged checkpoint. Its trial starts again, which costs time but cannot change the result. */
export function decodeCheckpoint<State>(text: string): State | undefined {
  const body = text.slice(text.indexOf("\n") + 1);
  return text.startsWith(`${HEADER} ${sha256(body)}\n`) ? parse(body) : undefined;
}
