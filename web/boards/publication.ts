import type { PolicyAbout, PolicySource } from "../../agents/export/source.ts";
import type { Course } from "../../env/course/course.ts";
import type { Entry, Leaderboard } from "../../experiments/store/leaderboard.ts";
import type { RunRecord } from "../../experiments/store/records.ts";

export interface PublishedEntry extends Entry {
  about?: PolicyAbout;
  /** The course in its spec. */
  course?: Course;
}

/** A plug-in or a rival's policy file, which a run's spec names. */
export interface PublishedCode {
  name: string;
  sha256: string;
  bytes: Uint8Array;
}

/** A file of policies, with its run if it has one. */
export interface PublishedFile {
  title: string;
  /** Distinct, and safe in a link, a file's name and a shell. */
  slug: string;
  /** As a command on the page names it. */
  path: string;
  /** With the files that it imports. */
  text: string;
  /** The same, compiled for the sandbox. */
  script?: string;
  entries: PublishedEntry[];
  /** False for a file that only trust lets run. */
  runsInPage: boolean;
  /** It is not the file that earned its scores on reused boards. */
  hasChanged: boolean;
  run?: RunRecord;
  code: PublishedCode[];
  /** Why a run's records cannot be shown. */
  fault?: string;
}

/** All that a site is made from. */
export interface Publication {
  leaderboard: Leaderboard;
  /** The boards came from a file, and were not ridden for this site. */
  reused: boolean;
  /** As a command on the page names them. */
  paths: string[];
  plugins: string[];
  /** What chose the boards. Empty for the main ones. */
  board: string[];
  /** The panel's trained policies as a page runs them, if a board was rated against them. */
  panel?: { script: string; members: { id: string; about: PolicyAbout }[] };
  openChampion?: PolicySource;
  /** The coins of a race on these boards, unless they are its seed's own. */
  coinsOf?: (seed: number) => [number, number];
  files: PublishedFile[];
}
