#!/usr/bin/env node
import { readFileSync } from "node:fs";
import yargs from "yargs";
import { InputError, messageOf } from "../env/core/errors.ts";
import { continuesQuantity } from "../env/core/units.ts";
import { Interrupted } from "../experiments/host/failure.ts";
import { withoutCredentials } from "../experiments/run/queue/address.ts";
import { VERSION } from "../experiments/store/version.ts";
import type { Command, Flags } from "./cli/command.ts";
import { COMMANDS, DESCRIPTIONS, type Description } from "./cli/commands.ts";
import { endIfGuarded, guardProcess, print } from "./cli/guard.ts";
import { withPublishedPaths } from "./cli/published.ts";

function fail(error: unknown): void {
  const interrupted = error instanceof Interrupted;
  const message = withoutCredentials(messageOf(error));
  process.stderr.write(interrupted ? "Stopped. The same command resumes the run.\n" : `derny: ${message}\n`);
  process.exitCode = interrupted ? 130 : error instanceof InputError ? 2 : 1;
}

async function perform(command: Command, flags: Flags): Promise<void> {
  if (command.loadsUsersCode) guardProcess(fail);
  const { json, text, exitCode = 0 } = await command.run(withPublishedPaths(flags));
  print(`${flags.json ? JSON.stringify(json) : text}\n`);
  process.exitCode = exitCode;
}

/** A shell splits `--mass 165 lbs` into three words. */
function withUnitsJoined(words: readonly string[]): string[] {
  const joined: string[] = [];
  for (const word of words) {
    const last = joined.at(-1) ?? "";
    const value = /^--[\w-]+=(.*)/.exec(last)?.[1] ?? (joined.at(-2)?.startsWith("--") && last);
    joined.push(value && continuesQuantity(value, word) ? `${joined.pop()} ${word}` : word);
  }
  return joined;
}

const parser = yargs(withUnitsJoined(process.argv.slice(2)))
  .scriptName("derny")
  .version(VERSION)
  .locale("en")
  .parserConfiguration({
    "camel-case-expansion": false,
    "dot-notation": false,
    "boolean-negation": false,
    "greedy-arrays": false,
  })
  .option("json", { type: "boolean", describe: "Print one JSON object and nothing else" })
  .demandCommand(1, "name a command; derny --help lists them")
  .recommendCommands()
  .strict()
  .wrap(Math.min(process.stdout.columns ?? 120, 120))
  .fail((message, error) => {
    throw message ? new InputError(message.replace(/\s*\n\s*/g, " ")) : error;
  });

const descriptions: Description[] = JSON.parse(readFileSync(DESCRIPTIONS, "utf8"));
for (const [index, command] of descriptions.entries()) {
  parser.command(
    command.usage,
    command.summary,
    (builder) => {
      for (const [name, describe] of Object.entries(command.positionals ?? {})) {
        builder.positional(name, { type: "string", describe });
      }
      return builder.options(command.options).example(command.examples);
    },
    (flags) => {
      const repeated = Object.entries(command.options).find(
        ([name, { array }]) => !array && Array.isArray(flags[name]),
      );
      if (repeated) throw new InputError(`--${repeated[0]} is given more than once`);
      // yargs now lays out the help, which nobody will see. That is quicker with no lines to wrap.
      parser.wrap(null);
      return COMMANDS[index]().then((loaded) => perform(loaded, flags));
    },
  );
}

try {
  await parser.parseAsync();
} catch (error) {
  fail(error);
}
await endIfGuarded();
