/** What a card offers to download, and commands that need nothing but those files. */
import { challengeJson } from "../../env/pacing/challenge.ts";
import { bestTrial, rideSettingOf } from "../../experiments/store/records.ts";
import { shellWord } from "./commands.ts";
import type { PublishedCode, PublishedFile } from "./publication.ts";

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

/** A fixed plan rides only its own course, which its policy names but does not hold. */
function challengeOf({ run, entries }: PublishedFile): string | undefined {
  const trial = run && bestTrial(run.result);
  if (!run || trial?.test.kind !== "ride" || !entries.some(({ about }) => about?.course)) return undefined;
  return challengeJson({ ...rideSettingOf(run.spec, trial), plan: trial.test.plan });
}

export function downloadsOf(file: PublishedFile): Download[] {
  const { slug, text, run } = file;
  const own = (label: string, name: string, content?: string): Download[] =>
    content === undefined ? [] : [{ label, name, siteName: name, content }];
  return [
    ...own("Download policy", policyName(file), text),
    ...own("Download plan", `${slug}.challenge.json`, challengeOf(file)),
    ...own("Download spec", `${slug}.json`, run && `${JSON.stringify(run.spec)}\n`),
    ...file.code.map((code) => ({
      label: `Download ${code.name}`,
      name: savedName(code, file),
      siteName: `code.${shortHash(code)}${extensionOf(code.name)}`,
      content: code.bytes,
    })),
  ];
}

/** Commands that ride the downloaded policy. */
export function ridingCommands(file: PublishedFile): string[] {
  const { slug, entries, code, run } = file;
  const policies = shellWord(policyName(file));
  const plugins = code.filter(({ sha256 }) => run?.spec.plugins.some((plugin) => plugin.sha256 === sha256));
  const pluginFlags = plugins.map((plugin) => ` --plugin ${shellWord(savedName(plugin, file))}`).join("");
  const sprinters = entries.filter(({ game }) => game === "sprint");
  const sprinter = sprinters.find(({ about }) => about?.champion) ?? sprinters[0];
  const hasPlan = challengeOf(file) !== undefined;
  const needsBoards = entries.some(({ game, about }) => game !== "sprint" && !(hasPlan && about?.course));
  // The other boards of a general pacer keep the solver busy for much longer.
  const board = entries.some(({ game, about }) => game === "pacing" && !about?.course) ? " --board generated" : "";
  return [
    sprinter && `derny race ${shellWord(`${policyName(file)}#${sprinter.policy}`)} ${QUICK_SEEDS}`,
    hasPlan && `derny ride --plan ${slug}.challenge.json`,
    needsBoards && `derny leaderboard ${policies}${pluginFlags}${board} ${QUICK_SEEDS}`,
  ].filter((line) => typeof line === "string");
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
