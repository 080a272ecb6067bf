import { InputError, readingFrom } from "../../env/core/errors.ts";
import { parseJson } from "../../env/core/validate.ts";
import { checkFileSize } from "../../env/course/limits.ts";
import { readCourse } from "../../env/course/read.ts";
import { MOST_LISTED, SeveralCourses } from "../../env/course/tracks.ts";
import { type Challenge, parseChallenge } from "../../env/pacing/challenge.ts";
import { resolvePlan } from "../../env/pacing/plan.ts";
import { realisticChoices } from "../../env/pacing/realism.ts";
import { telemetryCsv } from "../../env/pacing/telemetry.ts";
import type { Figures } from "../../planning/figures.ts";
import { choicesIn, impliedBy } from "../../planning/given.ts";
import { figuresInFile, riderFileJson } from "../../planning/rider-file.ts";
import { byId, decodeUtf8, download } from "../browser/page.ts";
import { attempt, listen, listenForFiles, notify, reveal } from "./dom.ts";
import type { Game } from "./game.ts";
import { airIn, lastingIn, ownRiderIn, type RiderChoices, type Road, roadOf, type Setup } from "./setup.ts";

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

/** A challenge's rider, air and cap are for its own course. A user who has no rider yet keeps the lasting figures. */
function setupOf({ course, rider, plan }: Challenge, own: RiderChoices): Setup {
  const realistic = realisticChoices(course, rider);
  const fields = realistic ? { mass: rider.mass, cp: rider.cp, ...realistic } : choicesIn(rider);
  const realism = realistic ? { realistic: true } : {};
  const setAside = Object.keys(own.fields).length > 0 ? own : { fields: lastingIn(fields), realism };
  return { road: roadOf(course), route: {}, fields, realism, fit: undefined, plan, setAside };
}

/** The day's air stays, unless the file has its own. */
function withRiderFile(figures: Figures, current: Figures): Figures {
  const air = Object.keys(airIn(figures)).length > 0 ? {} : airIn(current);
  return { ...impliedBy(air), ...air, ...figures };
}

/** Takes in a file, and scrolls to what it changed. A course shows beside both of its buttons. */
function load(game: Game, bytes: Uint8Array, fileName: string, offer: Offer): void {
  const own = ownRiderIn(game.setup);
  if (!isJson(fileName)) {
    const road = roadIn(bytes, fileName, offer);
    // A course file is a real road, and gets a plan for a person.
    game.change({ road, route: {}, realism: { ...own.realism, realistic: true } });
    notify(road.warnings.map((warning) => `${fileName}: ${warning}`).join("\n"));
    return;
  }
  const document = parseJson(decodeUtf8(bytes));
  if (Array.isArray(document)) {
    game.change({ plan: resolvePlan(document, game.ride.length, game.rider) });
    reveal("planner");
  } else if (Object.hasOwn(Object(document), "course")) {
    game.change(setupOf(parseChallenge(document), own));
    reveal("planner");
  } else {
    // Whatever has no course is taken for a rider file, whose reader then says what one looks like.
    const figures = figuresInFile(document);
    game.changeRider(({ fields }) => ({ fields: withRiderFile(figures, fields), fit: undefined }));
    reveal("rider-basics");
  }
}

async function open(game: Game, [file, ...others]: File[], offer: Offer): Promise<void> {
  if (!file) return;
  if (others.length > 0)
    throw new InputError(
      `open one file at a time, not ${others.length + 1}; several rides go to “Fit to recorded rides”`,
    );
  readingFrom(file.name, () => checkFileSize(file.size));
  const bytes = new Uint8Array(await file.arrayBuffer());
  readingFrom(file.name, () => load(game, bytes, file.name, offer));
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
  listen("save-rider", "click", () => download("rider.json", riderFileJson(lastingIn(game.setup.fields))));
  listen("save-telemetry", "click", () => download("telemetry.csv", telemetryCsv(game.telemetry)));
}
