/** Who rides in `derny race`: any name in the game's menus, and the riders' legs. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Options } from "yargs";
import { BASELINES } from "../../agents/baselines.ts";
import { compileFast } from "../../agents/sprint/networks.ts";
import { InputError } from "../../env/core/errors.ts";
import { KINDS } from "../../env/sprint/legs.ts";
import type { SprintPolicy } from "../../env/sprint/view.ts";
import { readPublishedBoards } from "../../experiments/boards/published.ts";
import { panelPolicies } from "../../experiments/games/sprint/boards/panel.ts";
import type { NamedPolicy } from "../../experiments/games/sprint/races.ts";
import { splitReference } from "../../experiments/host/code.ts";
import { PUBLISHED_RESULTS } from "../../experiments/store/published.ts";
import { type Figures, figureFields } from "../../planning/figures.ts";
import {
  type BothLegs,
  isKind,
  LEG_FIELDS,
  legField,
  legsOfKind,
  readLegs,
  SIDES,
  type Side,
  TYPED_LEGS,
} from "../../planning/sprint/legs.ts";
import { type Flags, valued } from "./command.ts";
import { textFlag } from "./flags.ts";
import { policyFrom } from "./racing.ts";
import { readRiderFile } from "./rider.ts";

export interface Sprinter extends NamedPolicy {
  /** Its file, if it has one. */
  path?: string;
}

/** The file of an entry on the published boards, by its name there. */
function publishedEntry(id: string): string | undefined {
  const entry = readPublishedBoards()?.entries.find((other) => other.game === "sprint" && other.id === id);
  return entry?.origin ? `${join(PUBLISHED_RESULTS, entry.origin.file)}#${entry.policy}` : undefined;
}

/** A baseline, a member of a panel, a published entry or a policy in a file. */
export async function sprinterFrom(text: string, trust: boolean, role?: string): Promise<Sprinter> {
  if (Object.hasOwn(BASELINES.sprint, text)) return { name: text, policy: BASELINES.sprint[text] as SprintPolicy };
  const isFile = splitReference(text) !== undefined;
  const member = !isFile && panelPolicies().find(({ name }) => name === text);
  if (member) return { name: text, policy: compileFast(member.source) };
  const reference = isFile ? text : (publishedEntry(text) ?? text);
  return { ...(await policyFrom(reference, trust, role)), path: splitReference(reference)?.path };
}

const KIND_NAMES = Object.keys(KINDS).join(", ");

export const legOptions: Record<string, Options> = Object.fromEntries(
  SIDES.flatMap((side) => {
    const group = side === "you" ? "Your legs:" : "The rival's legs:";
    const rider = valued(`${KIND_NAMES}, or a rider file; the flags below override it`, {
      defaultDescription: "usual",
    });
    const figures = TYPED_LEGS.map((figure) => [
      legField(side, figure),
      valued(figureFields.shape[figure].description ?? "", { group }),
    ]);
    return [[legField(side, "rider"), { ...rider, group }], ...figures];
  }),
);

function baseOf(flags: Flags, side: Side): { base: Figures; path?: string } {
  const flag = legField(side, "rider");
  const text = textFlag(flags, flag);
  if (text === undefined) return { base: {} };
  const kind = text.trim().toLowerCase();
  if (isKind(kind)) return { base: legsOfKind(kind) };
  if (!existsSync(text)) throw new InputError(`--${flag} must be ${KIND_NAMES} or a rider file; there is no "${text}"`);
  return { base: readRiderFile(text).fields, path: text };
}

export const givenLegFlag = (flags: Flags): string | undefined => LEG_FIELDS.find((name) => flags[name] !== undefined);

/** The legs that the flags give, and what was estimated or assumed. */
export function legsFrom(flags: Flags): { riders: BothLegs; notes: string[] } {
  const [you, rival] = SIDES.map((side) => {
    const { base, path } = baseOf(flags, side);
    return readLegs(side, base, flags, (figure) => {
      const flag = legField(side, figure);
      return path && flags[flag] === undefined ? `"${figure}" in ${path}` : `--${flag}`;
    });
  });
  const notes = [...you.notes.map((note) => `You: ${note}.`), ...rival.notes.map((note) => `Rival: ${note}.`)];
  return { riders: { you: you.legs, rival: rival.legs }, notes };
}
