import { distance as editDistance } from "fastest-levenshtein";
import type { z } from "zod";
import { InputError, messageOf } from "./errors.ts";

export function nearest(word: string, choices: readonly string[]): string {
  const cost = (choice: string): number => editDistance(word.toLowerCase(), choice.toLowerCase());
  return choices.reduce((best, choice) => (cost(choice) < cost(best) ? choice : best));
}

export function unknownName(kind: string, name: string, choices: readonly string[]): InputError {
  return new InputError(`unknown ${kind} ${JSON.stringify(name)}; choose from ${choices.join(", ")}`);
}

type Path = readonly PropertyKey[];

export function pathText(path: Path): string {
  return path.map((key, i) => (typeof key === "number" ? `[${key}]` : `${i ? "." : ""}${String(key)}`)).join("");
}

function shown(value: unknown): string {
  const text = typeof value === "number" ? String(value) : String(JSON.stringify(value));
  return text.length > 40 ? `${text.slice(0, 40)}…` : text;
}

function wording(issue: z.core.$ZodRawIssue): string | undefined {
  const got = `, not ${shown(issue.input)}`;
  const numeric = typeof issue.input === "number";
  switch (issue.code) {
    case "unrecognized_keys": {
      const known = Object.keys((issue.inst as z.ZodObject).shape);
      return `is not a known key${known.length ? `; did you mean "${nearest(issue.keys[0], known)}"?` : ""}`;
    }
    case "invalid_type": {
      const kind = issue.expected === "int" ? "whole number" : issue.expected;
      return issue.input === undefined ? "is missing" : `must be ${/^[aeiou]/.test(kind) ? "an" : "a"} ${kind}${got}`;
    }
    case "invalid_value":
      return `must be ${issue.values.map(shown).join(" or ")}${issue.input === undefined ? ", but is missing" : got}`;
    case "too_small":
      if (!numeric) return `needs a length of at least ${issue.minimum}`;
      return `must be ${issue.inclusive ? "at least" : "above"} ${issue.minimum}${got}`;
    case "too_big":
      if (!numeric) return `needs a length of at most ${issue.maximum}`;
      return `must be ${issue.inclusive ? "at most" : "below"} ${issue.maximum}${got}`;
    default:
      return undefined;
  }
}

/** The complaint that says most: a misspelt key before the key that it leaves missing, a union's nearest branch. */
function mainProblem(issues: readonly z.core.$ZodIssue[], parent: Path): { path: Path; message: string } {
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  const path = [...parent, ...issue.path];
  if (issue.code === "unrecognized_keys") return { path: [...path, issue.keys[0]], message: issue.message };
  if (issue.code !== "invalid_union" || issue.errors.length === 0) return { path, message: issue.message };
  // A branch that refuses the value's very type says least: "must be a string" is no help with a faulty object.
  const isOtherKind = ([first]: readonly z.core.$ZodIssue[]): boolean =>
    first.path.length === 0 && (first.code === "invalid_type" || first.code === "invalid_value");
  const branches = issue.errors.filter((branch) => !isOtherKind(branch));
  if (branches.length === 0) return { path, message: anyOf(issue.errors.map(([first]) => first.message)) };
  return branches
    .map((branch) => mainProblem(branch, path))
    .reduce((deepest, problem) => (problem.path.length > deepest.path.length ? problem : deepest));
}

/** Joins "must be a string, not 5" and "must be an object, not 5" into "must be a string or an object, not 5". */
function anyOf(messages: readonly string[]): string {
  const parts = messages.map((message) => /^must be (.*?)(, not .*)$/.exec(message)).filter((match) => match !== null);
  if (parts.length < messages.length) return messages[0];
  return `must be ${[...new Set(parts.map((match) => match[1]))].join(" or ")}${parts[0][2]}`;
}

/** Parses `input` or throws one `InputError`. `label` turns the faulty field's path into the user's name for it. */
export function validate<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  label: (path: Path) => string = pathText,
): z.output<Schema> {
  const result = schema.safeParse(input, { error: wording });
  if (result.success) return result.data;
  const { path, message } = mainProblem(result.error.issues, []);
  throw new InputError(`${label(path) || "the value"} ${message}`);
}

/** A label for `validate`, for a value that sits under `root` in a larger document. */
export const under =
  (...root: PropertyKey[]) =>
  (path: Path): string =>
    pathText([...root, ...path]);

/** Far deeper than any of derny's formats, and far short of what overflows the stack. */
const MAX_DEPTH = 100;
const tooDeep = (): InputError => new InputError(`its values are nested deeper than the limit of ${MAX_DEPTH} levels`);

/** Refuses a value that is nested too deeply to check or to store, or that holds itself. */
export function checkDepth(value: unknown, depth = 1): void {
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return;
  if (depth > MAX_DEPTH) throw tooDeep();
  for (const inner of Object.values(value)) checkDepth(inner, depth + 1);
}

/** Counts brackets before the parser sees them, since it needs memory for each level. */
function checkTextDepth(text: string): void {
  let [depth, isInString] = [0, false];
  for (let i = 0; i < text.length; i++) {
    const character = text[i];
    if (character === '"') isInString = !isInString;
    else if (isInString) i += character === "\\" ? 1 : 0;
    else if (character === "]" || character === "}") depth--;
    else if ((character === "[" || character === "{") && ++depth > MAX_DEPTH) throw tooDeep();
  }
}

export function parseJson(text: string): unknown {
  checkTextDepth(text);
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser quotes the text, whose line breaks and UTF-16 zeros must not reach the terminal.
    const detail = messageOf(error).replace(/\p{Cc}+/gu, " ");
    throw new InputError(`not valid JSON${likelyFault(text) ?? `, or not saved as UTF-8 (${detail})`}`);
  }
}

/** What people and other programs often write, and JSON does not allow. */
const JSON_FAULTS: [RegExp, string][] = [
  [/^[ \t]*```/m, "a code fence; remove it"],
  [/\/[/*]|#/, "a comment; remove it"],
  [/,(?=\s*[\]}])/, "a comma after the last item; remove it"],
  [/['‘’“”]/, 'a single or curly quotation mark; write "'],
  [/\\/, "a lone backslash; write a path with / or \\\\"],
  [/:[ \t]*-?\d+,\d/, "a decimal comma; write a point"],
];

function likelyFault(text: string): string | undefined {
  if (!text.trim()) return ": the file is empty";
  if (!/^\s*[[{`/#]/.test(text) || text.includes('\\"')) return undefined;
  // Within quotation marks all is allowed but a backslash that escapes nothing.
  const outline = text.replace(/"[^"\n]*"/g, (quoted) =>
    /\\[^"/bfnrtu]/.test(quoted.replaceAll("\\\\", "")) ? "\\" : '""',
  );
  for (const [pattern, fault] of JSON_FAULTS) {
    const at = outline.search(pattern);
    if (at >= 0) return `: line ${outline.slice(0, at).split("\n").length} has ${fault}`;
  }
  return undefined;
}

/** Refuses a stored file that a later release wrote, before its unknown fields cause a vaguer complaint. */
export function checkFormatVersion(document: unknown, kind: string, newestKnown: number): void {
  const version = (document as { version?: unknown } | null)?.version;
  if (typeof version === "number" && version > newestKnown) {
    throw new InputError(
      `this ${kind} has format version ${version}, but this derny reads up to ${newestKnown}; upgrade derny`,
    );
  }
}
