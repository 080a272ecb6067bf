/** The format of a spec, as it is written and as it is stored. */

import { z } from "zod";
import { InputError } from "../../env/core/errors.ts";
import { closeUpSchema } from "../../env/core/selection.ts";
import { checkDepth, under, validate } from "../../env/core/validate.ts";
import { TEST_SEEDS, VALIDATION_SEEDS } from "../../env/index.ts";
import { currentVersion, migrate } from "./migrate.ts";
import { agentRecipesSchema, recipesSchema, wholeRecipeFor, withRecipe } from "./recipes.ts";
import { type Settings, studySchema } from "./study.ts";

export interface CodeFile {
  file: string;
  sha256: string;
}

export const codeFileSchema = z.strictObject({ file: z.string(), sha256: z.string().regex(/^[0-9a-f]{64}$/) });

export const rewardChoiceSchema = z.union([
  z.string(),
  z.looseObject({ name: z.string() }).describe("The name of a reward, and its settings"),
]);

const SPEC_VERSION = currentVersion("spec");

const storedPolicySchema = z.strictObject({
  name: z.string(),
  parameters: z.unknown(),
  /** What an agent needs to train its network on, such as its layers. */
  recipes: agentRecipesSchema.optional(),
  /** The observations of its own environment that it went without. */
  unseen: z.array(z.string()).optional(),
});

const environmentSchema = z.looseObject({ id: z.string() });

const resolvedSchema = z.strictObject({
  version: z.literal(SPEC_VERSION).default(SPEC_VERSION),
  name: z.string().min(1).max(200),
  environment: environmentSchema.describe("The id of an environment, and its options"),
  agent: z.looseObject({ type: z.string() }).describe("The type of an agent, and its settings"),
  budget: z.strictObject({
    steps: z.int().min(1).describe("For each trial: environment steps for a learner, candidates for a search"),
    earlier: z
      .array(z.int().min(1))
      .max(1000)
      .optional()
      .describe("Smaller budgets that the run finished first, and went on from. derny fills this in"),
  }),
  seeds: z
    .array(z.int().min(0))
    .min(1)
    .refine((seeds) => new Set(seeds).size === seeds.length, "must not repeat a seed")
    .default([0])
    .describe("One trial for each seed and each point of the grid"),
  grid: z
    .record(z.string(), z.array(z.unknown()).min(1))
    .default({})
    .describe('Values to try for fields named by their path, such as "agent.sigma". At most 10,000 trials'),
  arms: z
    .record(z.string().min(1).max(60), z.record(z.string(), z.unknown()))
    .refine((arms) => Object.keys(arms).length > 0, "must name at least one arm")
    .optional()
    .describe("Named sets of changes to the training. Each is scored on the spec's own environment"),
  evaluation: z
    .strictObject({
      checks: z.int().min(1).max(1000).default(1).describe("How often to score the policy on validation seeds"),
      validationEpisodes: z.int().min(1).max(VALIDATION_SEEDS.count).default(100).describe("Episodes in each check"),
      testEpisodes: z
        .int()
        .min(1)
        .max(TEST_SEEDS.count)
        .default(TEST_SEEDS.count)
        .describe("Episodes that score the policy that is kept"),
    })
    .prefault({}),
  observations: z
    .array(z.union([z.string(), closeUpSchema]))
    .min(1)
    .optional()
    .describe("Shows the agent only these: names, or close-ups on a scale of your own"),
  hide: z.array(z.string()).optional().describe("Observations that the agent does not see"),
  reward: rewardChoiceSchema
    .optional()
    .describe('Trains on "win-loss", or a plug-in\'s reward, in place of the usual one'),
  startFrom: storedPolicySchema.optional(),
  plugins: z.array(codeFileSchema).default([]),
  /** Only those that differ between the points of a grid or study. Any other is already in `environment` and `agent`. */
  recipes: recipesSchema.default({}),
  tune: studySchema.optional().describe("Makes the run a study: it searches for settings, and then trains the best"),
  /** Only in the spec of an arm that trains on another environment: the run's own. */
  scoredOn: environmentSchema.optional(),
});

export const specSchema = resolvedSchema.omit({ scoredOn: true }).extend({
  $schema: z.string().optional(),
  name: resolvedSchema.shape.name.optional().describe("Names the run's folder and its policies"),
  recipes: recipesSchema.optional().describe("Takes the place of the game's recipes; {} trains with none"),
  startFrom: z
    .union([z.string(), storedPolicySchema])
    .optional()
    .describe('A stored policy, as "champion" or "policies.mjs#name"'),
  plugins: z
    .array(z.union([z.string(), codeFileSchema]))
    .default([])
    .describe("Modules that export agents, environments, games or rewards"),
});

/** A spec as a person writes it. */
export type Spec = z.input<typeof specSchema>;

/** With its defaults filled in and its files embedded, so that it alone decides the run. */
export type ResolvedSpec = z.output<typeof resolvedSchema>;

function parseWith<Schema extends z.ZodType>(schema: Schema, document: unknown): z.output<Schema> {
  checkDepth(document);
  return validate(schema, migrate("spec", document), (path) => under()(path) || "a spec");
}

export const parseSpec = (document: unknown): ResolvedSpec => parseWith(resolvedSchema, document);

export function parseWrittenSpec(document: unknown): Omit<z.output<typeof specSchema>, "$schema"> {
  const { $schema: _editorHint, ...spec } = parseWith(specSchema, document);
  return spec;
}

function withVariant({ tune: _study, recipes, ...spec }: ResolvedSpec, variant: Settings): ResolvedSpec {
  const recipe = wholeRecipeFor(recipes, variantOf(spec, variant));
  // The recipe goes in twice: a variant may reach into one of its lists, or replace the whole agent or environment.
  const varied = withRecipe(variantOf({ ...withRecipe(spec, recipe), grid: {}, recipes: {} }, variant), recipe);
  const { arms: _arms, scoredOn: _scoredOn, ...point } = varied;
  if (!point.startFrom?.recipes) return point;
  const { recipes: _applied, ...startFrom } = point.startFrom;
  return { ...point, startFrom };
}

/** The spec of one arm at one point of a grid or of a study's space, with its recipe but without its defaults. */
export function pointOf(spec: ResolvedSpec, variant: Settings): ResolvedSpec {
  const point = withVariant(spec, variant);
  const changes = armOf(spec, variant) ?? {};
  if (!Object.keys(changes).some(isOfEnvironment)) return point;
  const others = Object.entries(changes).filter(([path]) => !isOfEnvironment(path));
  return {
    ...point,
    scoredOn: withVariant(spec, { ...Object.fromEntries(others), ...withoutArm(variant) }).environment,
  };
}

const isOfEnvironment = (path: string): boolean => /^environment(\.|$)/.test(path);

function armOf(document: unknown, { arm }: Settings): Settings | undefined {
  const { arms } = document as Partial<ResolvedSpec>;
  return typeof arm === "string" && arms && Object.hasOwn(arms, arm) ? arms[arm] : undefined;
}

export const withoutArm = ({ arm: _arm, ...variant }: Settings): Settings => variant;

/**
 * A copy of `document` with the field at each dotted path replaced. The key `arm` stands for the changes of that one
 * of its `arms`. Untouched parts are shared.
 */
export function variantOf<T>(document: T, variant: Record<string, unknown>): T {
  const arm = armOf(document, variant);
  const replace = (parent: unknown, [key, ...rest]: string[], value: unknown): unknown => {
    if (key === undefined) return value;
    if (Array.isArray(parent)) {
      if (!Object.hasOwn(parent, key)) throw new InputError(`a list of ${parent.length} has no member "${key}"`);
      return parent.with(Number(key), replace(parent[Number(key)], rest, value));
    }
    const fields = typeof parent === "object" ? (parent as Record<string, unknown>) : undefined;
    return { ...fields, [key]: replace(fields?.[key], rest, value) };
  };
  return Object.entries(arm ? { ...arm, ...withoutArm(variant) } : variant).reduce(
    (result, [path, value]) => replace(result, path.split("."), value) as T,
    document,
  );
}
