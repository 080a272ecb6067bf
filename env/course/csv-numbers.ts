/** The ways in which people and spreadsheets write numbers. */
export type DecimalMark = "." | ",";

const NUMBER: Record<DecimalMark, RegExp> = {
  ".": /^[+-]?(?=\.?\d)(\d*|[1-9]\d{0,2}([, '’]\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d*)?(e[+-]?\d+)?$/i,
  ",": /^[+-]?(?=,?\d)(\d*|[1-9]\d{0,2}([. '’]\d{3})+)(,\d*)?(e[+-]?\d+)?$/i,
};

/** NaN unless the whole text is a number with that decimal mark, and any thousands in their right places. */
export function parseNumber(text: string, mark: DecimalMark): number {
  if (!NUMBER[mark].test(text)) return NaN;
  return Number(mark === "." ? text.replace(/[, '’]/g, "") : text.replace(/[. '’]/g, "").replace(",", "."));
}

export const isNumber = (text: string): boolean => NUMBER["."].test(text) || NUMBER[","].test(text);

/** Plain spaces and minus signs, and "" for the usual ways to say that a value is missing. */
export function tidyCell(cell = ""): string {
  const text = cell.normalize("NFKC").replace(/\s/g, " ").replace(/[−–]/g, "-").trim();
  return /^(-+|—|\?|#?n\/?a|nan|null|none)$/i.test(text) ? "" : text.replace(/^'|°$/g, "");
}

export const startsWithNumber = (cell?: string): boolean => /^[+-]?\.?\d/.test(tidyCell(cell));
