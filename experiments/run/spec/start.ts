/** A spec's `startFrom`: the stored policy, and what a trial takes from it besides its weights. */
import { networkIn } from "../../../agents/export/network.ts";
import type { Policy, StoredNetwork } from "../../../agents/export/source.ts";
import { InputError } from "../../../env/core/errors.ts";
import type { Selected } from "../../../env/core/selection.ts";
import { type Box, typicalOf } from "../../../env/core/spaces.ts";
import { make } from "../../../env/index.ts";
import { gameOf } from "../../games/index.ts";
import { loadPolicy, refuseHangingFile, splitReference } from "../../host/code.ts";
import { type FileContext, pathOf } from "../../host/code-files.ts";
import { unlessItFails } from "../../store/files.ts";
import { layered, type Recipe } from "../../store/recipes.ts";
import type { ResolvedSpec } from "../../store/spec.ts";

export interface StartContext extends FileContext {
  /** Those that the spec names. */
  agentTypes: readonly string[];
  /** False where the spec gives its own recipes. */
  takesRecipes: boolean;
}

const closeUpsOf = ({ observations, centre, spread }: StoredNetwork) =>
  observations.map((name, i) => ({ name, centre: centre[i], spread: spread[i] }));

/** The settings that give each agent's network the stored one's shape. */
function shapesOf(network: StoredNetwork, samples?: boolean): Record<string, Recipe["agent"]> {
  const hidden = network.sizes.slice(1, -1);
  const closeUps = closeUpsOf(network).filter(({ name }, i) => network.observations.indexOf(name) < i);
  return {
    ppo: { hidden, ...(samples && { samples }) },
    dqn: { hidden },
    "cma-es": { policy: "network", hidden },
    "random-search": { policy: "network", hidden },
    "self-play": { hidden, closeUps },
  };
}

function takenFrom(policy: Policy, network: StoredNetwork, { agentTypes, takesRecipes }: StartContext) {
  const id = policy.about?.environment ?? "";
  const game = gameOf(id);
  const { options, samples } = game?.actingOf?.(policy) ?? {};
  const shapes = shapesOf(network, samples);
  const recipes = Object.keys(shapes)
    .filter((type) => agentTypes.includes(type))
    .map((type) => {
      const gentle = takesRecipes ? game?.fineTuning?.[type] : undefined;
      return [type, layered(gentle, { environment: options, agent: shapes[type] })];
    });
  const usual = unlessItFails(() => make(id).observationSpace.names) ?? [];
  const unseen = usual.filter((name) => !network.observations.includes(name));
  return { recipes: Object.fromEntries(recipes), ...(unseen.length > 0 && { unseen }) };
}

export async function embedStart(startFrom: unknown, context: StartContext): Promise<unknown> {
  if (typeof startFrom !== "string") return startFrom;
  const reference = splitReference(startFrom);
  if (!reference) {
    throw new InputError(`startFrom must be like "champion" or "policies.mjs#name", not "${startFrom}"`);
  }
  const path = pathOf(reference.path, context);
  await refuseHangingFile(path, context.hangSeconds);
  const { name, policy } = await loadPolicy(path, reference.name, { trust: true });
  const { parameters } = policy;
  if (!parameters) throw new InputError(`startFrom: "${name}" holds no searched or learned parameters`);
  const network = networkIn(parameters);
  return { name, parameters, ...(network && takenFrom(policy, network, context)) };
}

/**
 * The stored network's inputs, each on its own scale, and then the observations that are new to it. One that it went
 * without in its own environment is not new.
 */
export function inputsFrom({ startFrom }: ResolvedSpec, space: Box): Selected[] | undefined {
  const network = networkIn(startFrom?.parameters);
  if (!network) return undefined;
  const usual = typicalOf(space);
  const kept = closeUpsOf(network).flatMap((input, i): Selected[] => {
    const { name, centre, spread } = input;
    if (!space.names.includes(name)) return [];
    const isUsual = String(usual[space.names.indexOf(name)]) === String([centre, spread]);
    return [isUsual && network.observations.indexOf(name) === i ? name : input];
  });
  const known = [...network.observations, ...(startFrom?.unseen ?? [])];
  return [...kept, ...space.names.filter((name) => !known.includes(name))];
}
