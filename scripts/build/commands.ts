/** Stores each command's usage, flags and examples, so that `derny` can parse and help without loading any of them. */
import { deepStrictEqual } from "node:assert";
import { writeFileSync } from "node:fs";
import { COMMANDS, DESCRIPTIONS } from "../cli/commands.ts";

const commands = await Promise.all(COMMANDS.map((load) => load()));
const descriptions = commands.map(({ run: _run, ...description }) => description);
const text = JSON.stringify(descriptions);
// JSON would silently drop a function, such as a flag's `coerce`.
deepStrictEqual(JSON.parse(text), descriptions);
writeFileSync(DESCRIPTIONS, text);
