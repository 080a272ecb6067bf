type SortKey = number | string | undefined;

const keyOf = ({ dataset }: HTMLElement): SortKey => (dataset.number ? Number(dataset.number) : dataset.text);

/** Empty cells go last in either direction. */
function compare(a: SortKey, b: SortKey, direction: number): number {
  if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
  if (typeof a === "number" && typeof b === "number") return direction * (a - b);
  return direction * String(a).localeCompare(String(b), "en", { numeric: true });
}

type Sort = [column: number, direction: number];

function sortBy(table: HTMLTableElement, rankedRows: HTMLTableRowElement[], [column, direction]: Sort): void {
  const headings = [...table.rows[0].cells];
  for (const other of headings) other.removeAttribute("aria-sort");
  headings[column].setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  table.tBodies[0].append(
    ...rankedRows.toSorted((a, b) => compare(keyOf(a.cells[column]), keyOf(b.cells[column]), direction)),
  );
}

/** Each step of the history keeps the sorts, by their tables' titles, so that Back and reload find them again. */
export function setUpSorting(): void {
  const sorts: Record<string, Sort> = { ...history.state?.sorts };
  const remember = (): void => history.replaceState({ ...history.state, sorts }, "");
  for (const table of document.querySelectorAll<HTMLTableElement>("table.sortable")) {
    const title = table.ariaLabel as string;
    const rankedRows = [...table.tBodies[0].rows];
    const headings = [...table.rows[0].cells];
    if (headings[sorts[title]?.[0]]) sortBy(table, rankedRows, sorts[title]);
    for (const [column, heading] of headings.entries()) {
      heading.addEventListener("click", () => {
        sorts[title] = [column, heading.getAttribute("aria-sort") === "ascending" ? -1 : 1];
        sortBy(table, rankedRows, sorts[title]);
        remember();
      });
    }
  }
  addEventListener("popstate", remember);
}
