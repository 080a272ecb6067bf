/**
 * One trial on several threads, in the manner of MPI. Each thread holds a copy of the agent's state and runs the same
 * `advance`. Where work comes in parts, each does its share, and all gather the results in the order of the parts. So
 * the copies stay equal, and no result depends on the number of threads. The host supplies the threads and their links.
 */

/** Carries copies of plain data to and from another thread, in order. */
export interface Link {
  send(message: unknown): void;
  receive(): Promise<unknown>;
}

/** A link to each of the threads, in an order that all agree on. This thread's own place is empty. */
export type Team = readonly (Link | undefined)[];

export const ALONE: Team = [undefined];

/** The parts from `first` up to `end`, of the `count` that a team shares. */
export interface Share {
  team: Team;
  count: number;
  first: number;
  end: number;
  /** The threads that work on these same parts. It has several only if threads outnumber parts. */
  crew: Team;
  /** This thread is not in the crew, which is full. It leaves the work to them, and only gathers. */
  isSpare: boolean;
}

/** @param largestCrew The most threads that one part can use. */
export function shareOf(team: Team, count: number, largestCrew = 1): Share {
  const [self, size] = [team.indexOf(undefined), team.length];
  const first = Math.floor((self * count) / size);
  const end = Math.max(Math.floor(((self + 1) * count) / size), first + 1);
  if (size <= count) return { team, count, first, end, crew: ALONE, isSpare: false };
  const firstThreadOf = (part: number): number => Math.ceil((part * size) / count);
  const crew = team.slice(firstThreadOf(first), firstThreadOf(end)).slice(0, largestCrew);
  return { team, count, first, end, crew, isSpare: !crew.includes(undefined) };
}

/** The parts that this thread is to work on. */
export const partsOf = ({ first, end, isSpare }: Share): number[] =>
  isSpare ? [] : Array.from({ length: end - first }, (_, i) => first + i);

/** Waits for the whole team, and gives all their results in order. A crew's first thread speaks for the crew. */
export async function gather<Result>({ team, crew }: Share, results: Result[]): Promise<Result[]> {
  if (team.length === 1) return results;
  const own = crew[0] === undefined ? results : [];
  for (const link of team) link?.send(own);
  const all: Result[][] = [];
  for (const link of team) all.push(link ? ((await link.receive()) as Result[]) : own);
  return all.flat();
}

/** Gives `work` on all of `items`, of which each thread does a share. `work` gives one result for each of its items. */
export function mapShared<Item, Result>(
  team: Team,
  items: readonly Item[],
  work: (items: Item[]) => Result[],
): Promise<Result[]> {
  const share = shareOf(team, items.length);
  return gather(share, share.isSpare ? [] : work(items.slice(share.first, share.end)));
}

type Numbers = Float64Array | Float32Array | Uint8Array;

/**
 * Completes tables in which each thread has written only its own columns.
 *
 * @param tables Each has any number of rows, with a cell of `width` numbers for each of the share's `count` parts.
 */
export async function gatherColumns(share: Share, tables: [table: Numbers, width: number][]): Promise<void> {
  const { team, count, first, end } = share;
  if (team.length === 1) return;
  const cells = tables.map(([table, width]) => {
    const length = (end - first) * width;
    const own = table.slice(0, (table.length / count) * (end - first));
    for (let from = first * width, to = 0; to < own.length; from += count * width, to += length) {
      own.set(table.subarray(from, from + length), to);
    }
    return own;
  });
  for (const other of await gather(share, [{ first, end, cells }])) {
    if (other.cells === cells) continue;
    for (const [i, [table, width]] of tables.entries()) {
      const length = (other.end - other.first) * width;
      for (let from = 0, to = other.first * width; to < table.length; from += length, to += count * width) {
        table.set(other.cells[i].subarray(from, from + length), to);
      }
    }
  }
}
