import type { Policy } from "../../agents/export/source.ts";
import type { Contender, GameData } from "../site/game-data.ts";

export const byId = <Element extends HTMLElement = HTMLElement>(id: string): Element =>
  document.getElementById(id) as Element;

/** Leaves unchanged text alone, so that a screen reader does not repeat it. */
export function setText(id: string, text: string): void {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

export const pageData = <Data>(): Data => JSON.parse(byId("page-data").textContent ?? "");

/** Runs the contender's file, as Node does, when it is first asked for. */
export async function loadContender({ modules }: GameData, { module, policy }: Contender): Promise<Policy> {
  const { POLICIES } = await import(`data:text/javascript;charset=utf-8,${encodeURIComponent(modules[module])}`);
  return POLICIES[policy];
}

export function download(fileName: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
