import { InputError, readingFrom } from "../../env/core/errors.ts";
import { parseJson } from "../../env/core/validate.ts";
import { checkFileSize } from "../../env/course/limits.ts";
import { readCourse } from "../../env/course/read.ts";
import { challengeJson, parseChallenge } from "../../env/pacing/challenge.ts";
import { resolvePlan } from "../../env/pacing/plan.ts";
import { telemetryCsv } from "../../env/pacing/telemetry.ts";
import { byId, download } from "../browser/page.ts";
import { attempt, listen, notify } from "./dom.ts";
import type { Game } from "./game.ts";

function decodeUtf8(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new InputError("not saved as UTF-8; save it again with that encoding");
  }
}

/** Checks the whole file before it changes the game. Gives the file's warnings. */
function load(game: Game, bytes: Uint8Array, fileName: string): string[] {
  if (!/\.json$/i.test(fileName)) {
    const { course, warnings } = readCourse(bytes, fileName);
    game.change({ course, rider: game.rider });
    return warnings;
  }
  const document = parseJson(decodeUtf8(bytes));
  if (Array.isArray(document)) game.setPlan(resolvePlan(document, game.ride.length, game.rider));
  else {
    const challenge = parseChallenge(document);
    game.change(challenge, challenge.plan);
  }
  byId<HTMLDetailsElement>("planner").open = true;
  return [];
}

async function open(game: Game, [file, ...others]: File[]): Promise<void> {
  if (!file) return;
  if (others.length > 0) throw new InputError(`open one file at a time, not ${others.length + 1}`);
  readingFrom(file.name, () => checkFileSize(file.size));
  const bytes = new Uint8Array(await file.arrayBuffer());
  notify();
  const warnings = readingFrom(file.name, () => load(game, bytes, file.name));
  if (warnings.length > 0) notify(warnings.map((warning) => `${file.name}: ${warning}`).join("\n"));
}

export function setUpFiles(game: Game): void {
  const picker = byId<HTMLInputElement>("file");
  listen("file", "change", () => {
    const files = [...(picker.files ?? [])];
    // Otherwise the same file, once mended, would fire no change.
    picker.value = "";
    return open(game, files);
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    attempt(() => open(game, [...(event.dataTransfer?.files ?? [])]));
  });
  listen("save-challenge", "click", () => download("challenge.json", challengeJson(game)));
  listen("save-telemetry", "click", () => download("telemetry.csv", telemetryCsv(game.telemetry)));
}
