/** A value for each of a family's parameters. */
export type Tactics = Record<string, number>;

/** A way to ride that a few numbers describe, each of which a rider could be told. */
export interface TacticsFamily {
  parameters: Record<string, { low: number; high: number; meaning: string }>;
  /** The observations that `decide` takes after the tactics, in its order. */
  observed: string[];
  /** The source of `function decide(tactics, ...observed)`, which gives the keys. */
  decide: string;
  /** A sensible member, for a league to start from. */
  founder: Tactics;
}
