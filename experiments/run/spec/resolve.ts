import { InputError } from "../../../env/core/errors.ts";
import { under, validate } from "../../../env/core/validate.ts";
import { gameOf, OWN_GAMES } from "../../games/index.ts";
import { type CodePaths, refuseHangingFile } from "../../host/code.ts";
import { findCode } from "../../host/code-files.ts";
import { hangSecondsSchema } from "../../host/heartbeat.ts";
import { type Recipes, recipeFor, wholeRecipeFor, withRecipe } from "../../store/recipes.ts";
import { parseSpec, parseWrittenSpec, type ResolvedSpec, variantOf } from "../../store/spec.ts";
import { checkArms, flatArms } from "./arms.ts";
import { isInstalled, loadPlugins } from "./plugins.ts";
import { embedStart, type StartContext } from "./start.ts";
import { checkSpace, withRequiredFields } from "./study.ts";
import { agentWithDefaults, environmentWithDefaults, trialsOf, variantsOf } from "./trials.ts";

export interface Resolved {
  spec: ResolvedSpec;
  code: CodePaths;
}

export interface ResolveOptions {
  /** The folder that a spec's relative paths start from. */
  baseDir?: string;
  /** Hears what was repaired in a course file. */
  onWarning?: (warning: string) => void;
  /** The longest that one call of a plug-in or a policy, or loading its file, may show no progress; 20 by default. */
  hangSeconds?: number;
  /** @internal The rivals that the spec names run in the sandbox. */
  isSandboxed?: boolean;
  /** @internal See `FileContext`. */
  isForeign?: boolean;
}

/** The fields that may name a file, by their dotted path. A list's members share the list's path. */
const EMBEDDERS: Record<string, (value: unknown, context: StartContext) => Promise<unknown>> = Object.fromEntries([
  ["startFrom", embedStart],
  ...OWN_GAMES.flatMap(({ fileOptions = {} }) =>
    Object.entries(fileOptions).map(([path, { embed }]) => [`environment.${path}`, embed]),
  ),
]);

/** Replaces references to files, in the field at `path` or below it, by what the files hold or by their hashes. */
async function embed(path: string, value: unknown, context: StartContext): Promise<unknown> {
  if (Object.hasOwn(EMBEDDERS, path)) return EMBEDDERS[path](value, context);
  const prefix = path && `${path}.`;
  if (!(value instanceof Object && Object.keys(EMBEDDERS).some((field) => field.startsWith(prefix)))) return value;
  if (Array.isArray(value)) return Promise.all(value.map((member) => embed(path, member, context)));
  const fields = Object.entries(value).map(async ([key, field]) => [key, await embed(prefix + key, field, context)]);
  return Object.fromEntries(await Promise.all(fields));
}

const embedAt = (path: string, value: unknown, context: StartContext): Promise<unknown> =>
  embed(path.replace(/\.\d+(?=\.|$)/g, ""), value, context);

async function mapValues<Fields extends object>(
  fields: Fields,
  change: (key: string, value: Fields[keyof Fields]) => unknown,
): Promise<Fields> {
  const entries: [string, unknown][] = [];
  for (const [key, value] of Object.entries(fields)) entries.push([key, await change(key, value)]);
  return Object.fromEntries(entries) as Fields;
}

/** Embeds the files that a grid's values, or a study's choices, name. */
const embedChoices = <Axes extends object>(axes: Axes, context: StartContext): Promise<Axes> =>
  mapValues(axes, (path, axis) =>
    Array.isArray(axis) ? Promise.all(axis.map((value) => embedAt(path, value, context))) : axis,
  );

/** The fields that decide a point's recipe. */
const PAIRING = /^(environment(\.id)?|agent(\.type)?|startFrom)$/;

type Varied = Pick<ResolvedSpec, "arms" | "grid" | "tune">;

/** The paths at which arms, a grid or a study can change a point's recipe, and a point for each recipe. */
function pairingsOf<Spec extends Varied>(spec: Spec): { paths: string[]; points: Spec[] } {
  const pairing = (fields: object) => Object.entries(fields).filter(([path]) => PAIRING.test(path));
  const axes = pairing({ ...spec.grid, ...spec.tune?.space }).filter(([, axis]) => Array.isArray(axis));
  const arms = Object.values(spec.arms ?? {}).map(pairing);
  const variants = variantsOf({ grid: Object.fromEntries(axes), seeds: [0] });
  // An arm that changes the environment is still scored on the spec's own.
  const changes = arms.flatMap((arm) => [arm, arm.filter(([path]) => !path.startsWith("environment"))]);
  return {
    paths: [...axes, ...arms.flat()].map(([path]) => path),
    points: (spec.arms ? changes : [[]]).flatMap((arm) =>
      variants.map((variant) => variantOf(spec, { ...Object.fromEntries(arm), ...variant })),
    ),
  };
}

/** The recipes of the spec's points: those `given`, or else their games'. */
function recipesOf(spec: ResolvedSpec, given?: Recipes): Recipes {
  const used: Recipes = {};
  for (const point of pairingsOf(spec).points) {
    const recipe = recipeFor(given ?? gameOf(point.environment?.id)?.recipes, point);
    if (recipe) used[point.environment.id] = { ...used[point.environment.id], [point.agent?.type]: recipe };
  }
  return used;
}

/** Fills in all that the spec's points have in common: the recipe, if they share one, and then the defaults. */
function filledIn(written: ResolvedSpec): ResolvedSpec {
  const { paths, points } = pairingsOf(written);
  const withItsRecipe = (spec: ResolvedSpec) => withRecipe(spec, wholeRecipeFor(spec.recipes, spec));
  const spec = paths.length > 0 ? written : { ...withItsRecipe(written), recipes: {} };
  const recipes = points.map((point) => wholeRecipeFor(spec.recipes, point));
  const filled = (part: "environment" | "agent", fill: (spec: ResolvedSpec) => object): object => {
    // A default in the stored spec would win over a point's recipe.
    const isOpen = (key: string) => !(key in spec[part]) && recipes.some((recipe) => key in (recipe[part] ?? {}));
    const whole = fill(withItsRecipe(spec));
    return Object.fromEntries(Object.entries(whole).filter(([key]) => !isOpen(key)));
  };
  // One agent's or environment's defaults would be unknown keys to another.
  return {
    ...spec,
    ...(!paths.includes("environment.id") && { environment: filled("environment", environmentWithDefaults) }),
    ...(!paths.includes("agent.type") && { agent: filled("agent", agentWithDefaults) }),
  } as ResolvedSpec;
}

/** Checks every trial of a spec before any runs. Resolving a resolved spec changes nothing. */
export async function resolveSpec(document: unknown, options: ResolveOptions = {}): Promise<Resolved> {
  const hangSeconds = validate(hangSecondsSchema, options.hangSeconds, under("hangSeconds"));
  const written = parseWrittenSpec(document);
  if (written.arms) written.arms = flatArms(written.arms);
  checkArms(written);
  const context: StartContext = {
    ...{ ...options, hangSeconds, baseDir: options.baseDir ?? ".", code: {} },
    agentTypes: pairingsOf(written).points.map(({ agent }) => agent?.type),
    takesRecipes: !written.recipes,
  };
  if (options.isForeign && written.plugins.length > 0) {
    throw new InputError("its run has plug-ins, which run with your rights, so derny loads them only with --trust");
  }
  const plugins = written.plugins.map((plugin) => findCode(plugin, context));
  for (const { sha256 } of plugins) {
    if (!isInstalled(sha256)) await refuseHangingFile(context.code[sha256], hangSeconds);
  }
  await loadPlugins(plugins, context.code);
  const grid = await embedChoices(written.grid, context);
  const embedArm = (_name: string, arm: object) => mapValues(arm, (path, value) => embedAt(path, value, context));
  const arms = written.arms && (await mapValues(written.arms, embedArm));
  const tune = written.tune && {
    ...written.tune,
    space: await embedChoices(written.tune.space, context),
    seed: written.tune.seed ?? written.seeds[0],
  };
  const embedded = async (spec: object): Promise<ResolvedSpec> =>
    parseSpec({
      ...((await embed("", spec, context)) as object),
      grid,
      plugins,
      ...(arms && { arms }),
      ...(tune && { tune }),
    });
  let spec = await embedded({ ...written, name: written.name ?? `${written.environment.id} ${written.agent.type}` });
  spec.recipes = recipesOf(spec, written.recipes);
  if (tune) spec = withRequiredFields(spec);
  spec = await embedded(filledIn(spec));
  if (tune) checkSpace(spec);
  trialsOf(spec, context.code);
  return { spec, code: context.code };
}
