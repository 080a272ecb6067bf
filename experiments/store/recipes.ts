/** A recipe holds the options and settings with which one agent learns one environment. */
import { z } from "zod";

const fields = z.record(z.string(), z.unknown());

/** By the agent's type. */
export const agentRecipesSchema = z.record(
  z.string(),
  z.strictObject({ environment: fields.optional(), agent: fields.optional() }),
);

export const recipesSchema = z.record(z.string(), agentRecipesSchema);

/** By the environment's id, and then by the agent's type. The type `"*"` stands for every agent without one. */
export type Recipes = z.output<typeof recipesSchema>;
export type Recipe = Recipes[string][string];

export interface Pairing {
  environment: { id: string };
  agent: { type: string };
  startFrom?: { recipes?: Recipes[string] };
}

/** A grid's values are not checked yet, so either part may be missing. */
export function recipeFor(recipes: Recipes | undefined, { environment, agent }: Partial<Pairing>): Recipe | undefined {
  const byType = recipes?.[environment?.id ?? ""];
  return byType?.[agent?.type ?? ""] ?? byType?.["*"];
}

/** A value in `upper` wins. */
export const layered = (lower: Recipe = {}, upper: Recipe = {}): Recipe => ({
  ...((lower.environment || upper.environment) && { environment: { ...lower.environment, ...upper.environment } }),
  ...((lower.agent || upper.agent) && { agent: { ...lower.agent, ...upper.agent } }),
});

/** The game's recipe, under that of the policy that the spec starts from. */
export const wholeRecipeFor = (recipes: Recipes, spec: Partial<Pairing>): Recipe =>
  layered(recipeFor(recipes, spec), spec.startFrom?.recipes?.[spec.agent?.type ?? ""]);

/** Where both list agents, as a league does, each of the spec's takes the recipe's settings for its type. */
function agentWith(recipe: Record<string, unknown>, agent: object): object {
  const own = Object.entries(agent).map(([key, value]) => {
    const listed = recipe[key];
    if (!Array.isArray(value) || !Array.isArray(listed)) return [key, value];
    const filled = value.map((member) => {
      const settings = member?.type && listed.find((other) => other?.type === member.type);
      return settings ? { ...settings, ...member } : member;
    });
    return [key, filled];
  });
  return { ...recipe, ...Object.fromEntries(own) };
}

/** A value in the spec wins. */
export const withRecipe = <Spec extends Pairing>(spec: Spec, recipe: Recipe = {}): Spec => ({
  ...spec,
  ...(recipe.environment && { environment: { ...recipe.environment, ...spec.environment } }),
  ...(recipe.agent && { agent: agentWith(recipe.agent, spec.agent ?? {}) }),
});
