type SortKey = number | string | undefined;

const keyOf = ({ dataset }: HTMLElement): SortKey => (dataset.number ? Number(dataset.number) : dataset.text);

/** Empty cells go last in either direction. */
function compare(a: SortKey, b: SortKey, direction: number): number {
  if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
  if (typeof a === "number" && typeof b === "number") return direction * (a - b);
  return direction * String(a).localeCompare(String(b), "en", { numeric: true });
}

export function makeSortable(table: HTMLTableElement): void {
  const [body] = table.tBodies;
  const rankedRows = [...body.rows];
  const headings = [...table.rows[0].cells];
  for (const [column, heading] of headings.entries()) {
    heading.addEventListener("click", () => {
      const direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      for (const other of headings) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
      body.append(...rankedRows.toSorted((a, b) => compare(keyOf(a.cells[column]), keyOf(b.cells[column]), direction)));
    });
  }
}
