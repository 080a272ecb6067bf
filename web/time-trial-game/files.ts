import { InputError, readingFrom } from "../../env/core/errors.ts";
import { parseJson } from "../../env/core/validate.ts";
import { checkFileSize } from "../../env/course/limits.ts";
import { readCourse } from "../../env/course/read.ts";
import { MOST_LISTED, SeveralCourses } from "../../env/course/tracks.ts";
import { parseChallenge } from "../../env/pacing/challenge.ts";
import { resolvePlan } from "../../env/pacing/plan.ts";
import { telemetryCsv } from "../../env/pacing/telemetry.ts";
import { choicesIn } from "../../planning/given.ts";
import { figuresInFile, riderFileJson } from "../../planning/rider-file.ts";
import { byId, decodeUtf8, download } from "../browser/page.ts";
import { attempt, listen, listenForFiles, notify, reveal } from "./dom.ts";
import type { Game } from "./game.ts";
import { FIRST_SETUP, type Road, roadOf, type Setup } from "./setup.ts";

const isJson = (fileName: string): boolean => /\.json$/i.test(fileName);

type Offer = (road: Road) => unknown;
const TRACK_CONTROL = "the “Course” menu";

/** Each track of a file goes into the menu. Where they are different courses, the first is shown. */
function roadIn(bytes: Uint8Array, fileName: string, offer: Offer): Road {
  const read = (track?: number) => readCourse(bytes, fileName, { track, trackOption: TRACK_CONTROL });
  let shown: ReturnType<typeof read>;
  try {
    shown = read();
    if (shown.tracks) shown.course.name += ", with the other tracks";
  } catch (error) {
    if (!(error instanceof SeveralCourses)) throw error;
    shown = read(1);
    shown.warnings.unshift(`the file holds several courses, and this is the first; choose with ${TRACK_CONTROL}`);
  }
  for (const k of (shown.tracks ?? []).slice(0, MOST_LISTED).keys()) {
    try {
      offer(read(k + 1));
    } catch (error) {
      // A stray track of a few points is no course.
      if (!(error instanceof InputError)) throw error;
    }
  }
  return { course: shown.course, warnings: shown.warnings };
}

/** What a file changes, and the part of the page to scroll to. A course shows beside both of its buttons. */
function contentOf(
  game: Game,
  bytes: Uint8Array,
  fileName: string,
  offer: Offer,
): [changes: Partial<Setup>, shownIn?: string] {
  if (!isJson(fileName)) {
    // A course file is a real road, and gets a plan for a person.
    return [{ road: roadIn(bytes, fileName, offer), route: {}, realism: { ...game.setup.realism, realistic: true } }];
  }
  const document = parseJson(decodeUtf8(bytes));
  if (Array.isArray(document)) return [{ plan: resolvePlan(document, game.ride.length, game.rider) }, "planner"];
  // Whatever has no course is taken for a rider file, whose reader then says what one looks like.
  if (!Object.hasOwn(Object(document), "course"))
    return [{ fields: figuresInFile(document), fit: undefined }, "rider-basics"];
  const { course, rider, plan } = parseChallenge(document);
  return [{ ...FIRST_SETUP, road: roadOf(course), fields: choicesIn(rider), fit: undefined, plan }, "planner"];
}

async function open(game: Game, [file, ...others]: File[], offer: Offer): Promise<void> {
  if (!file) return;
  if (others.length > 0)
    throw new InputError(
      `open one file at a time, not ${others.length + 1}; several rides go to “Fit to recorded rides”`,
    );
  readingFrom(file.name, () => checkFileSize(file.size));
  const bytes = new Uint8Array(await file.arrayBuffer());
  const { road } = game.setup;
  readingFrom(file.name, () => {
    const [changes, shownIn] = contentOf(game, bytes, file.name, offer);
    game.change(changes);
    if (shownIn) reveal(shownIn);
  });
  if (game.setup.road !== road)
    notify(game.setup.road.warnings.map((warning) => `${file.name}: ${warning}`).join("\n"));
}

export function setUpFiles(game: Game, fitTo: (rides: File[]) => Promise<void>, offer: Offer): void {
  listenForFiles("rides", fitTo);
  for (const id of ["file", "course-file", "rider-file"]) listenForFiles(id, (files) => open(game, files, offer));
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    const files = [...(event.dataTransfer?.files ?? [])];
    const areRides = byId("rider").contains(event.target as Node) && files.some(({ name }) => !isJson(name));
    notify();
    attempt(() => (areRides ? fitTo(files) : open(game, files, offer)));
  });
  listen("save-rider", "click", () => download("rider.json", riderFileJson(game.setup.fields)));
  listen("save-telemetry", "click", () => download("telemetry.csv", telemetryCsv(game.telemetry)));
}
