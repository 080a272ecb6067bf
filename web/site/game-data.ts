import type { PolicyAbout, PolicySource } from "../../agents/export/source.ts";
import type { Course } from "../../env/course/course.ts";
import type { Rules } from "../../env/sprint/constants.ts";

/** A policy from a file. Scripted policies and random actions are part of each game. */
export interface Contender {
  /** Its name on the boards. */
  id: string;
  /** Its file, in `modules`, and its key in that file's `POLICIES`. */
  module: number;
  policy: string;
  about?: PolicyAbout;
  /** What a command calls it, if not by its id. */
  reference?: string;
}

/** What the site puts in a game's page. */
export interface GameData {
  /** Each file of policies, compiled for the sandbox. */
  modules: string[];
  /** The strongest first. */
  contenders: Contender[];
  /** Those on the boards that are not built in. */
  courses: Course[];
  /** The sprint's opponents to beat in turn. Without it they are the seeded rivals. */
  ladders?: Record<Rules, string[]>;
  /** derny's own network, as data, since advice takes too many races for the sandbox. */
  openChampion?: PolicySource;
  /** Sprints to offer, each with its part of the address. The page opens on the first. */
  races?: { label: string; link: string }[];
}

export const PAGES = { boards: "index.html", sprint: "sprint.html", pacing: "time-trial.html" } as const;
export type PageName = keyof typeof PAGES;

/** The games that the site has a page for. A plug-in's game has only its boards. */
export type PlayableGame = Exclude<PageName, "boards">;
export const isPlayable = (game: string): game is PlayableGame => game !== "boards" && Object.hasOwn(PAGES, game);
