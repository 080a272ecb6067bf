import { download, pageData } from "../browser/page.ts";
import { setUpChoosers } from "./chooser.ts";
import { playFeature } from "./featured-race.ts";
import type { Feature } from "./hero.ts";
import { setUpSorting } from "./sorting.ts";

/** From disk, a browser shows a linked file in place of saving it, and lets a page read a file only as a script. */
function saveThroughScript(link: HTMLAnchorElement): void {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const script = Object.assign(document.createElement("script"), { src: `${link.href}.js` });
    script.addEventListener("load", () => {
      download(
        link.download,
        Uint8Array.from(atob(script.dataset.base64 ?? ""), (byte) => byte.charCodeAt(0)),
      );
      script.remove();
    });
    script.addEventListener("error", () => location.assign(link.href));
    document.head.append(script);
  });
}

const ARROWS: Record<string, [down: number, right: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** A grid of links is one stop for Tab, and the arrow keys move within it. */
function moveByArrows(table: HTMLTableElement): void {
  const links = [...table.querySelectorAll("a")];
  const stopAt = (stop: unknown): void => {
    for (const link of links) link.tabIndex = link === stop ? 0 : -1;
  };
  stopAt(links[0]);
  table.addEventListener("focusin", ({ target }) => stopAt(target));
  table.addEventListener("keydown", (event) => {
    if (!ARROWS[event.key] || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [down, right] = ARROWS[event.key];
    const cell = (event.target as Element).closest("td") as HTMLTableCellElement;
    const { rowIndex } = cell.parentElement as HTMLTableRowElement;
    // Some cells, such as the diagonal's, have no link.
    const onward = [...table.rows].map((_, i) =>
      table.rows[rowIndex + (i + 1) * down]?.cells[cell.cellIndex + (i + 1) * right]?.querySelector("a"),
    );
    onward.find(Boolean)?.focus();
  });
}

setUpSorting();
document.querySelectorAll<HTMLTableElement>("table.payoffs:has(a)").forEach(moveByArrows);
document.querySelectorAll<HTMLAnchorElement>("a[download]").forEach((link) => {
  if (link.protocol === "file:") saveThroughScript(link);
});
setUpChoosers();
const feature = pageData<Feature | null>();
if (feature) playFeature(feature);
