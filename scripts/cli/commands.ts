import type { Command } from "./command.ts";

/** Every command, in the order of `derny --help`. Each is loaded only to run, since its imports take a while. */
export const COMMANDS: (() => Promise<Command>)[] = [
  async () => (await import("../commands/course.ts")).course,
  async () => (await import("../commands/ride.ts")).ride,
  async () => (await import("../commands/rider.ts")).rider,
  async () => (await import("../commands/fit.ts")).fit,
  async () => (await import("../commands/pace.ts")).pace,
  async () => (await import("../commands/review.ts")).review,
  async () => (await import("../commands/race.ts")).race,
  async () => (await import("../commands/run.ts")).run,
  async () => (await import("../commands/tune.ts")).tune,
  async () => (await import("../commands/worker.ts")).worker,
  async () => (await import("../commands/reproduce.ts")).reproduce,
  async () => (await import("../commands/compare.ts")).compare,
  async () => (await import("../commands/export.ts")).exportPolicy,
  async () => (await import("../commands/leaderboard.ts")).leaderboard,
  async () => (await import("../commands/site.ts")).site,
  async () => (await import("../commands/exploit.ts")).exploit,
  async () => (await import("../commands/measure.ts")).measure,
  async () => (await import("../commands/serve.ts")).serve,
];

/** Where the build stores what each command says of itself, in the same order. That is enough to parse and to help. */
export const DESCRIPTIONS = new URL("./commands.json", import.meta.url);
export type Description = Omit<Command, "run">;
