/**
 * A policy as JavaScript: statements, without imports, that declare `function policy(view)`. The source is the
 * policy. Every validation and test score comes from running it.
 */
export type PolicySource = string;

/** What a policy function says of itself, as its `about` property. */
export interface PolicyAbout {
  /** The id of its environment. */
  environment: string;
  /** For a fixed plan: the only course and rider that it is meant for. */
  course?: { name: string; fingerprint: string };
  rider?: Record<string, unknown>;
  /** It is what a league or self-play ended with. */
  champion?: boolean;
}

export type Policy<View = never, Input = unknown> = ((view: View) => Input) & {
  about?: PolicyAbout;
  /** The searched or learned numbers, for a later run to start from. */
  parameters?: unknown;
};

const POLICIES_VERSION = 1;

/** Any value as a literal. Text stays text, even where the code is placed inside a web page. */
export function literal(value: unknown): string {
  return JSON.stringify(value).replace(
    /[<\u2028\u2029]/g,
    (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Unlike `import`, this leaves nothing in a module cache, so a long run's memory stays flat. */
export function compilePolicy<View = never, Input = unknown>(source: PolicySource): Policy<View, Input> {
  return new Function(`"use strict";\n${source}\nreturn policy;`)();
}

export const indent = (code: string): string => code.replace(/^(?=.)/gm, "  ");

/** An expression whose value is the policy. */
export const policyExpression = (source: PolicySource): string =>
  `(() => {\n${indent(source.trim())}\n  return policy;\n})()`;

/** The text of a `policies.mjs`. */
export function policiesModule(entries: readonly { name: string; source: PolicySource }[]): string {
  // Computed keys, so that a policy may even be called __proto__.
  const members = entries.map(({ name, source }) => indent(`[${literal(name)}]: ${policyExpression(source)},`));
  return [
    "// Written by derny. Each policy is a pure function from the state of a race or ride to its next input.",
    `export const POLICIES_VERSION = ${POLICIES_VERSION};`,
    "",
    "export const POLICIES = {",
    ...members,
    "};",
    "",
  ].join("\n");
}

/** The entries from which `policiesModule` makes this text. Nothing in it is run. */
export function policiesIn(module: string): { name: string; source: PolicySource }[] {
  // Every line of a source is indented further than the lines around it.
  const members = module.matchAll(
    /\n {2}\[("[^\n]*")\]: \(\(\) => \{\n(.*?)\n {4}return policy;\n {2}\}\)\(\),(?=\n)/gs,
  );
  return Array.from(members, ([, name, body]) => ({ name: JSON.parse(name), source: body.replace(/^ {4}/gm, "") }));
}
