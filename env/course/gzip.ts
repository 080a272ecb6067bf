import { Inflate } from "pako";
import { InputError } from "../core/errors.ts";
import { MAX_FILE_BYTES } from "./limits.ts";

/** By its first bytes, since a browser may unpack a download and leave its name. */
export const isGzip = (bytes: Uint8Array): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

/** Stops at the limit for a file, since a small one can unpack to a thousand times its size. */
export function gunzip(bytes: Uint8Array): Uint8Array {
  const inflater = new Inflate();
  let size = 0;
  inflater.onData = (chunk) => {
    size += chunk.length;
    if (size > MAX_FILE_BYTES)
      throw new InputError(`unpacked, the file is over the limit of ${MAX_FILE_BYTES / 1e6} MB`);
    inflater.chunks.push(chunk);
  };
  if (inflater.push(bytes, true)) return inflater.result;
  throw new InputError("the gzip file is damaged or ends early; export or download it again");
}
