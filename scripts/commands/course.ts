import { BUILT_IN_COURSES } from "../../env/course/built-in.ts";
import { describeCourse } from "../../env/course/describe.ts";
import type { Command } from "../cli/command.ts";
import { COURSE_ARGUMENT, courseFrom, courseOptions } from "../cli/flags.ts";
import { table } from "../cli/table.ts";

export const course: Command = {
  usage: "course <course>",
  summary: "Read and clean a course, and say what was repaired",
  positionals: { course: `${COURSE_ARGUMENT}: ${BUILT_IN_COURSES.join(", ")}` },
  options: courseOptions,
  examples: [
    ["derny course race.gpx", "Length, climbing and repairs"],
    ["derny course profile.csv --smooth 0 --json", "The file's samples, unsmoothed"],
    ["derny course race.gpx --from 2km --to 10km --out-and-back --laps 2", "A part of it, there and back, twice"],
  ],
  async run(flags) {
    const { course, warnings } = await courseFrom(flags.course as string, flags);
    const facts = describeCourse(course);
    const { name, generated = false, latitude } = course;
    return {
      json: { name, generated, hasPositions: Boolean(latitude), ...facts, warnings },
      text: table(
        [
          ["Course", `${name}${generated ? " (generated)" : ""}`],
          ["Length", `${(facts.length / 1000).toFixed(2)} km`],
          ["Ascent", `${facts.ascent.toFixed(0)} m`],
          ["Elevation", `${facts.minElevation.toFixed(0)} to ${facts.maxElevation.toFixed(0)} m`],
          ["Steepest", `${(100 * facts.maxGrade).toFixed(1)}%`],
          ["Positions", latitude ? "yes" : "no"],
        ],
        2,
      ),
    };
  },
};
