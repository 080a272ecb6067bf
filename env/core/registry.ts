import type { z } from "zod";
import type { Env } from "./env.ts";
import { Episodes, envOf } from "./episodes.ts";
import { InputError, readingFrom } from "./errors.ts";
import type { Simulator } from "./simulator.ts";
import { pathText, unknownName, validate } from "./validate.ts";

export interface EnvDefinition<Schema extends z.ZodType = z.ZodType> {
  /** A name and a version, such as `Pacing-v1`. It stands for the rules, observations, actions and reward. */
  readonly id: string;
  readonly options: Schema;
  create(options: z.output<Schema>): Env;
  /** @internal The simulator that `create` gives a view of. */
  simulate?(options: z.output<Schema>, size: number): Simulator;
}

/** The definition of an environment that is written as a simulator. */
export const defineSimulator = <Schema extends z.ZodType>(
  id: string,
  options: Schema,
  simulate: (options: z.output<Schema>, size: number) => Simulator,
): EnvDefinition<Schema> => ({
  id,
  options,
  simulate,
  create: (given) => envOf(new Episodes(id, () => simulate(given, 1))),
});

const definitions = new Map<string, EnvDefinition>();

export function register<Schema extends z.ZodType>(definition: EnvDefinition<Schema>): void {
  const { id } = definition;
  if (!/^[A-Za-z][\w-]*-v\d+$/.test(id)) {
    throw new InputError(`an environment's id is a name and a version, such as "Pacing-v1", not ${JSON.stringify(id)}`);
  }
  if (definitions.has(id)) throw new InputError(`the environment "${id}" is already registered; choose another id`);
  definitions.set(id, definition);
}

export const environmentIds = (): string[] => [...definitions.keys()].sort();

export function definitionOf(id: string): EnvDefinition {
  const definition = definitions.get(id);
  if (!definition) throw unknownName("environment", id, environmentIds());
  return definition;
}

const optionsFor = (definition: EnvDefinition, options: unknown): unknown =>
  validate(definition.options, options, (path) => pathText(path) || "options");

export function make(id: string, options: unknown = {}): Env {
  const definition = definitionOf(id);
  return readingFrom(id, () => definition.create(optionsFor(definition, options)));
}

/** The environment's own simulator, if it has one. */
export function makeSimulator(id: string, size: number, options: unknown = {}): Simulator | undefined {
  const definition = definitionOf(id);
  return readingFrom(id, () => definition.simulate?.(optionsFor(definition, options), size));
}
