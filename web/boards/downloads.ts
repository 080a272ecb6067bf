/** What a card offers to download, and commands that need nothing but those files. */
import { challengeJson } from "../../env/pacing/challenge.ts";
import { rideSettingOf } from "../../experiments/store/records.ts";
import { shellWord } from "./commands.ts";
import type { PublishedCode, PublishedEntry, PublishedFile } from "./publication.ts";

export interface Download {
  label: string;
  /** What the browser saves it as. */
  name: string;
  /** Its name among all the site's downloads. */
  siteName: string;
  content: string | Uint8Array;
}

const QUICK_SEEDS = "--seeds 0..19";

const extensionOf = (path: string): string => path.slice(path.lastIndexOf("."));
const policyName = ({ slug, path }: PublishedFile): string => slug + extensionOf(path);
const shortHash = ({ sha256 }: PublishedCode): string => sha256.slice(0, 12);

/** A spec finds a file beside it by name. Of two with one name, the second needs another until it has its own folder. */
function savedName(code: PublishedCode, file: PublishedFile): string {
  const earlier = file.code.slice(0, file.code.indexOf(code)).map(({ name }) => name);
  return [policyName(file), ...earlier].includes(code.name) ? `${shortHash(code)}-${code.name}` : code.name;
}

/** Distinct, and safe in a link, a file's name and a shell. */
export const entrySlug = ({ slug, entries }: PublishedFile, entry: PublishedEntry): string =>
  entries.length > 1 ? `${slug}.${entries.indexOf(entry) + 1}` : slug;

/** A fixed plan rides only its own course, which its policy names but does not hold. */
function planOf(file: PublishedFile, entry: PublishedEntry): Download | undefined {
  const { run } = file;
  const trial = run?.result.trials.find(({ name }) => name === entry.policy);
  if (!run || trial?.test.kind !== "ride" || !entry.about?.course) return undefined;
  const name = `${entrySlug(file, entry)}.challenge.json`;
  const content = challengeJson({ ...rideSettingOf(run.spec, trial), plan: trial.test.plan });
  return { label: "Download plan", name, siteName: name, content };
}

export function downloadsOf(file: PublishedFile): Download[] {
  const { slug, text, run } = file;
  const own = (label: string, name: string, content?: string): Download[] =>
    content === undefined ? [] : [{ label, name, siteName: name, content }];
  return [
    ...own("Download policy", policyName(file), text),
    ...own("Download spec", `${slug}.json`, run && `${JSON.stringify(run.spec)}\n`),
    ...file.code.map((code) => ({
      label: `Download ${code.name}`,
      name: savedName(code, file),
      siteName: `code.${shortHash(code)}${extensionOf(code.name)}`,
      content: code.bytes,
    })),
  ];
}

/** A command that rides these entries, and any download that only it needs. */
export interface Riding {
  entries: PublishedEntry[];
  command: string;
  plan?: Download;
}

function boardsCommand(file: PublishedFile, entries: readonly PublishedEntry[]): string {
  const plugins = file.code.filter(({ sha256 }) => file.run?.spec.plugins.some((plugin) => plugin.sha256 === sha256));
  const pluginFlags = plugins.map((plugin) => ` --plugin ${shellWord(savedName(plugin, file))}`).join("");
  // The other boards of a general pacer keep the solver busy for much longer.
  const board = entries.some(({ game, about }) => game === "pacing" && !about?.course) ? " --board generated" : "";
  return `derny leaderboard ${shellWord(policyName(file))}${pluginFlags}${board} ${QUICK_SEEDS}`;
}

/** A sprinter and a fixed plan have a command each, and the other entries share one. */
export function ridingsOf(file: PublishedFile, entries: readonly PublishedEntry[]): Riding[] {
  const single = entries.flatMap((entry): Riding[] => {
    const plan = planOf(file, entry);
    if (plan) return [{ entries: [entry], command: `derny ride --plan ${plan.name}`, plan }];
    const command = `derny race ${shellWord(`${policyName(file)}#${entry.policy}`)} ${QUICK_SEEDS}`;
    return entry.game === "sprint" ? [{ entries: [entry], command }] : [];
  });
  const others = entries.filter((entry) => !single.some((riding) => riding.entries.includes(entry)));
  return others.length > 0 ? [...single, { entries: others, command: boardsCommand(file, others) }] : single;
}

/** Commands that train the run again from its spec. */
export function trainingCommands(file: PublishedFile): string[] {
  const moves = file.code
    .filter((code) => savedName(code, file) !== code.name)
    .flatMap((code) => {
      const folder = `code/${shortHash(code)}`;
      return [`mkdir -p ${folder}`, `cp ${shellWord(savedName(code, file))} ${shellWord(`${folder}/${code.name}`)}`];
    });
  return [...moves, `derny run ${file.slug}.json`];
}
