import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Each run of the tests starts with an empty cache, and leaves the user's own alone. */
export function setup() {
  const dir = mkdtempSync(join(tmpdir(), "derny-cache-"));
  process.env.DERNY_CACHE = dir;
  return () => rmSync(dir, { recursive: true, force: true });
}
