import { createRequire } from "node:module";

export const VERSION: string = createRequire(import.meta.url)("derny/package.json").version;

/** Whether release `a` came before release `b`. Numbers count as numbers, so 0.9.0 is before 0.10.0. */
export const isBefore = (a: string, b: string): boolean => a.localeCompare(b, "en", { numeric: true }) < 0;
