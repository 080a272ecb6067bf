import type { Options } from "yargs";

/** Flags by their dashed names. Numbers arrive as the text that was typed, so that a message can quote it. */
export type Flags = Record<string, unknown>;

/** What a command has to say: `json` under `--json`, otherwise `text`. */
export interface Output {
  json: object;
  text: string;
  exitCode?: number;
}

export interface Command {
  /** The name and the positional arguments, in yargs's notation. */
  usage: string;
  summary: string;
  positionals?: Record<string, string>;
  options: Record<string, Options>;
  examples: [command: string, meaning: string][];
  /** It loads policies or plug-ins into the main thread, which must then be guarded. */
  loadsUsersCode?: boolean;
  run(flags: Flags): Promise<Output>;
}

/** A flag that takes a value. */
export const valued = (describe: string, more: Options = {}): Options => ({
  type: "string",
  requiresArg: true,
  describe,
  ...more,
});
