/**
 * The messages of `derny serve`, the same both ways: two little-endian 32-bit counts, then that many bytes of JSON and
 * that many little-endian doubles. Observations and actions travel as doubles, so they are exact and never parsed.
 */
import { InputError } from "../../env/core/errors.ts";
import { parseJson } from "../../env/core/validate.ts";

export interface Frame {
  message: unknown;
  numbers?: Float64Array;
}

const HEADER_BYTES = 8;
const DOUBLE_BYTES = 8;
/** Far above any real message, and below what four bytes of text read as a count. */
const MAX_FRAME_BYTES = 1 << 27;

export function encodeFrame({ message, numbers = new Float64Array() }: Frame): Buffer {
  const text = JSON.stringify(message);
  const textBytes = Buffer.byteLength(text);
  const bytes = Buffer.allocUnsafe(HEADER_BYTES + textBytes + numbers.byteLength);
  bytes.writeUInt32LE(textBytes, 0);
  bytes.writeUInt32LE(numbers.length, 4);
  bytes.write(text, HEADER_BYTES);
  bytes.set(new Uint8Array(numbers.buffer, numbers.byteOffset, numbers.byteLength), HEADER_BYTES + textBytes);
  return bytes;
}

/** Gives a function that takes a stream's chunks, cut anywhere, and returns the frames that each one completes. */
export function createFrameReader(): (chunk: Buffer) => Required<Frame>[] {
  let unread: Buffer = Buffer.alloc(0);
  return (chunk) => {
    unread = unread.length === 0 ? chunk : Buffer.concat([unread, chunk]);
    const frames: Required<Frame>[] = [];
    while (unread.length >= HEADER_BYTES) {
      const textEnd = HEADER_BYTES + unread.readUInt32LE(0);
      const end = textEnd + DOUBLE_BYTES * unread.readUInt32LE(4);
      if (end > MAX_FRAME_BYTES) throw new InputError("the input is not derny's protocol; see docs/python.md");
      if (unread.length < end) break;
      const numbers = new Float64Array((end - textEnd) / DOUBLE_BYTES);
      unread.copy(new Uint8Array(numbers.buffer), 0, textEnd, end);
      frames.push({ message: parseJson(unread.toString("utf8", HEADER_BYTES, textEnd)), numbers });
      unread = unread.subarray(end);
    }
    return frames;
  };
}
