import { readFileSync } from "node:fs";
import Papa from "papaparse";
import { expect } from "vitest";
import { InputError } from "../../env/core/errors.ts";
import { builtInCourse } from "../../env/course/built-in.ts";
import { describeCourse } from "../../env/course/describe.ts";
import { elevationAt, profileOf } from "../../env/course/profile.ts";
import { readCourse } from "../../env/course/read.ts";
import { casePath, hasCases, caseTest as test } from "./shared.ts";

const bytesOf = (path: string): Buffer => readFileSync(casePath(path));
const read = (path: string, smoothM?: number) => readCourse(bytesOf(path), path, { smoothM });
const relativeError = (value: number, expected: number): number => Math.abs(value / expected - 1);

interface Expected {
  length: number;
  ascent?: number;
  maxGrade: number;
  warns?: boolean;
  refused?: string;
}

// The lists of files lie with the files. Without them, one skipped test stands for each list.
const messy = hasCases ? Object.entries<Expected>(JSON.parse(bytesOf("messy/expected.json").toString())) : [["*", {}]];
const devices = hasCases
  ? Object.entries<Expected>(JSON.parse(bytesOf("devices/expected.json").toString()))
  : [["*", {}]];
const real = hasCases
  ? Papa.parse<Record<string, string>>(bytesOf("real/SOURCES.tsv").toString(), { header: true, skipEmptyLines: true })
      .data
  : [{ file: "*", outcome: "*" }];

const CAUSES: Record<string, RegExp> = {
  "no_elevation_gpx10.gpx": /no elevation/,
  "all_zero_elevation_gpx10.gpx": /every elevation is 0/,
  "bom_waypoint_only.gpx": /no track/,
  "indoor_trainer_power.fit": /no positions/,
};

test.for(messy)("messy/%s", ([file, expected]) => {
  if (expected.refused) return expect(() => read(`messy/${file}`)).toThrow(expected.refused);
  const { course, warnings } = read(`messy/${file}`);
  const { length, ascent, maxGrade } = describeCourse(course);
  expect(relativeError(length, expected.length)).toBeLessThan(0.01);
  if (expected.ascent) expect(relativeError(ascent, expected.ascent)).toBeLessThan(0.1);
  expect(Math.abs(maxGrade - expected.maxGrade)).toBeLessThan(0.015);
  expect(warnings.length > 0).toBe(expected.warns === true);
});

test.for(devices)("devices/%s", ([file, expected]) => {
  const { course, warnings } = read(`devices/${file}`);
  const { length, ascent } = describeCourse(course);
  expect(relativeError(length, expected.length)).toBeLessThan(0.01);
  if (expected.ascent) expect(relativeError(ascent, expected.ascent)).toBeLessThan(0.1);
  if (expected.warns) expect(warnings).not.toEqual([]);
});

test.for(real)("real/$file $outcome", ({ file, outcome, length_m, length_joined_m }) => {
  if (outcome === "refused") {
    expect(() => read(`real/${file}`)).toThrow(InputError);
    expect(() => read(`real/${file}`)).toThrow(CAUSES[file]);
    return;
  }
  const { course, warnings } = read(`real/${file}`);
  const { length, maxGrade } = describeCourse(course);
  // Only small gaps may be bridged.
  const lengths = [Number(length_m), Number(length_joined_m)].filter((metres) => metres < 1.1 * Number(length_m));
  expect(Math.min(...lengths.map((metres) => relativeError(length, metres)))).toBeLessThan(0.01);
  if (outcome === "warns") expect(warnings).not.toEqual([]);
  expect(maxGrade).toBeLessThan(0.3);
});

test("Old La Honda is the same road as FIT and as GPX", () => {
  const gpx = read("real/old_la_honda_rwgps.gpx").course;
  const fit = read("real/old_la_honda_rwgps_course.fit").course;
  expect(Math.abs(describeCourse(fit).length - describeCourse(gpx).length)).toBeLessThan(1);
  // FIT stores heights in steps of 0.2 m.
  const differences = gpx.distance.map((at, i) => Math.abs(elevationAt(profileOf(fit), at) - gpx.elevation[i]));
  expect(Math.max(...differences)).toBeLessThan(0.2);
});

test.for(["flat-4km", "rolling-12km", "climb-6km"])("the built-in %s has the reference samples", (name) => {
  expect(builtInCourse(name)).toEqual({ ...read(`courses/${name}.csv`, 0).course, generated: true });
});
