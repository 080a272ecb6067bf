/**
 * Shows one board of each game. The address names the board that was chosen last, and each step of the history keeps
 * those that were shown, so that Back and reload find them again.
 */
import { byId } from "../browser/page.ts";

const tabsIn = (parent: ParentNode | null, condition = ""): HTMLAnchorElement[] => [
  ...(parent?.querySelectorAll<HTMLAnchorElement>(`.chooser a${condition}`) ?? []),
];

function show(id: string): void {
  const chosen = tabsIn(document).find((tab) => tab.id === id);
  for (const tab of tabsIn(chosen?.parentElement ?? null)) {
    tab.setAttribute("aria-current", String(tab === chosen));
    byId(tab.getAttribute("aria-controls") as string).hidden = tab !== chosen;
  }
}

function followHistory(): void {
  const remembered: string[] = history.state?.boards ?? [];
  for (const id of [...remembered, location.hash.slice(1)]) show(id);
  history.replaceState({ ...history.state, boards: tabsIn(document, "[aria-current=true]").map(({ id }) => id) }, "");
}

export function setUpChoosers(): void {
  for (const tab of tabsIn(document)) {
    tab.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      // Following the link would scroll the page under the pointer.
      event.preventDefault();
      if (location.hash !== tab.hash) history.pushState(history.state, "", tab.hash);
      followHistory();
    });
  }
  addEventListener("popstate", followHistory);
  followHistory();
}
