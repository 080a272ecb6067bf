/** Tables whose columns are lined up with spaces, as programs print them. */

export interface Piece {
  text: string;
  start: number;
  end: number;
}

/** A title keeps a unit in brackets after it. */
const WORDS = /"[^"]*"|\S+(?: [([][^\s)\]]*[)\]])?/g;
/** Words with single spaces between them. */
const PHRASES = /\S+(?: \S+)*/g;

const piecesOf = (line: string, pattern: RegExp): Piece[] =>
  [...line.matchAll(pattern)].map(({ 0: text, index }) => ({
    text: text.replace(/^"(.*)"$/, "$1"),
    start: index,
    end: index + text.length,
  }));

const textsOf = (pieces: Piece[]): string[] => pieces.map(({ text }) => text);

/** The titles in a header, by either reading of its spaces. NumPy starts its header with a #. */
export const alignedTitles = (line: string, spacing: "words" | "phrases"): Piece[] =>
  piecesOf(line.replace(/^(\s*)#/, "$1 "), spacing === "words" ? WORDS : PHRASES);

/** Each piece under the title nearest to it, unless two would share one. */
function byPlace(pieces: Piece[], titles: Piece[]): string[] | undefined {
  const cells = titles.map(() => "");
  for (const piece of pieces) {
    const gaps = titles.map(({ start, end }) => Math.max(start - piece.end, piece.start - end));
    const nearest = gaps.indexOf(gaps.reduce((a, b) => Math.min(a, b)));
    if (cells[nearest]) return undefined;
    cells[nearest] = piece.text;
  }
  return cells;
}

/** The cells of a line. A blank one shows only by where the others stand. */
export function alignedCells(line: string, titles: Piece[]): string[] {
  if (/^\s*#/.test(line)) return [line];
  const words = piecesOf(line, WORDS);
  if (words.length === titles.length) return textsOf(words);
  const phrases = piecesOf(line, PHRASES);
  if (phrases.length === titles.length) return textsOf(phrases);
  // R and pandas number their rows, to the left of the first title.
  if (words.length > titles.length) return textsOf(words.slice(Number(words[0].end < titles[0].start)));
  const bySingleSpaces = line.split(" ");
  const isUnpadded = titles.every(({ start }, i) => start === (titles[i - 1]?.end ?? -1) + 1);
  if (isUnpadded && bySingleSpaces.length === titles.length) return bySingleSpaces;
  return byPlace(words, titles) ?? textsOf(words);
}
