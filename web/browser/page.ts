import type { Policy } from "../../agents/export/source.ts";
import { InputError } from "../../env/core/errors.ts";
import { openSandbox, type Sandbox } from "../../experiments/host/sandbox/index.ts";
import type { Contender, GameData } from "../site/game-data.ts";

export const byId = <Element extends HTMLElement = HTMLElement>(id: string): Element =>
  document.getElementById(id) as Element;

/** Leaves unchanged text alone, so that a screen reader does not repeat it. */
export function setText(id: string, text: string): void {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

export const pageData = <Data>(): Data => JSON.parse(byId("page-data").textContent ?? "");

const sandboxes = new Map<string, Promise<Sandbox>>();

/** The contender for one race or ride. Its code runs only in the sandbox, and never with the page's rights. */
export async function loadContender({ modules }: GameData, { module, policy }: Contender): Promise<Policy> {
  const script = modules[module];
  if (!script) throw new Error("its file imports what the sandbox does not give");
  const sandbox = sandboxes.get(script) ?? openSandbox(script);
  sandboxes.set(script, sandbox);
  return (await sandbox).start(policy);
}

export function decodeUtf8(bytes: Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new InputError("not saved as UTF-8; save it again with that encoding");
  }
}

export function download(fileName: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
