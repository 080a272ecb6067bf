import { existsSync } from "node:fs";
import { InputError } from "../../env/core/errors.ts";
import { riderFileJson } from "../../env/pacing/rider-file.ts";
import { writeWhole } from "../../experiments/store/files.ts";
import type { Command } from "../cli/command.ts";
import { flagOf } from "../cli/flags.ts";
import { fieldOptions, givenFields, readRiderFile } from "../cli/rider.ts";
import { table } from "../cli/table.ts";

export const rider: Command = {
  usage: "rider <file>",
  summary: "Save rider flags in a file, for --rider",
  positionals: { file: "The rider file. One that exists keeps the fields that no flag changes" },
  options: fieldOptions,
  examples: [
    ["derny rider me.json --mass 74 --cp 265 --w-prime 18000", "Write a rider file"],
    ["derny rider me.json --cp 270", "Change one field"],
    ["derny rider me.json", "Show it"],
  ],
  async run(flags) {
    const file = flags.file as string;
    const fields = givenFields(flags, existsSync(file) ? [readRiderFile(file)] : []);
    const rows = Object.entries(fields).map(([field, value]) => [flagOf(field), String(value)]);
    if (rows.length === 0) throw new InputError(`${file} holds no rider yet; give flags to save, such as --cp 265`);
    if (Object.keys(fieldOptions).some((name) => flags[name] !== undefined)) writeWhole(file, riderFileJson(fields));
    return { json: { file, rider: fields }, text: table(rows) };
  },
};
