import { download, pageData } from "../browser/page.ts";
import { setUpChoosers } from "./chooser.ts";
import { playFeature } from "./featured-race.ts";
import type { Feature } from "./hero.ts";
import { makeSortable } from "./sorting.ts";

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

document.querySelectorAll<HTMLTableElement>("table.sortable").forEach(makeSortable);
document.querySelectorAll<HTMLAnchorElement>("a[download]").forEach((link) => {
  if (link.protocol === "file:") saveThroughScript(link);
});
setUpChoosers();
const feature = pageData<Feature | null>();
if (feature) playFeature(feature);
