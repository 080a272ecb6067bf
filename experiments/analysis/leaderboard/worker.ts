/** The jobs that run users' code, each in a thread that the watchdog can end. */
import { Piscina } from "piscina";
import type { Policy } from "../../../agents/export/source.ts";
import type { OwnGame } from "../../games/game.ts";
import { gameNamed } from "../../games/index.ts";
import { loadPolicy } from "../../spec/code.ts";
import { loadPlugins } from "../../spec/plugins.ts";
import { environmentOf, type Inspection, inspectPlugin, inspectSource } from "./inspect.ts";
import { BEATS, SEAT } from "./pulse.ts";
import type { GameOutline } from "./ranked-games.ts";
import type { Play, Player } from "./ranking.ts";
import { EPISODES } from "./score-boards.ts";
import type { Source } from "./sources.ts";

const pulse: Uint32Array = Piscina.workerData;
function beat(seat = 0): void {
  pulse[SEAT] = seat;
  pulse[BEATS]++;
}

// What a policy prints would spoil the boards on stdout, and millions of lines would pile up in memory.
process.stdout.write = () => true;
process.stderr.write = () => true;

/** Without a source, it is one of its game's baselines. */
interface PolicyJob {
  source?: Source;
  policy: string;
}

export interface HeatJob {
  game: string;
  outline?: GameOutline;
  play: string;
  terms: unknown;
  players: PolicyJob[];
}

async function load(source: Source, name: string, seat = 0): Promise<Policy> {
  beat(seat);
  const { policy } = await loadPolicy(source.path, name);
  beat(seat);
  return policy;
}

export function inspect({ source }: { source: Source }): Promise<Inspection> {
  beat();
  return inspectSource(source);
}

export function outlineGames({ source }: { source: { path: string } }): Promise<GameOutline[]> {
  beat();
  return inspectPlugin(source.path);
}

export async function findEnvironment({ source, policy }: Required<PolicyJob>): Promise<string> {
  return environmentOf(await load(source, policy));
}

export async function playHeat({ game: gameName, outline, play, terms, players: wanted }: HeatJob): Promise<unknown> {
  beat();
  if (outline) await loadPlugins(outline.plugins, outline.code);
  const { baselines = {}, ranking } = gameNamed(gameName) as OwnGame;
  const players: Player[] = [];
  for (const [seat, { source, policy: name }] of wanted.entries()) {
    players.push({ name, policy: source ? await load(source, name, seat) : baselines[name], beat: () => beat(seat) });
  }
  beat();
  const plays: readonly Play[] = ranking?.plays ?? [EPISODES];
  return (plays.find(({ name }) => name === play) as Play).run(terms as never, players);
}
