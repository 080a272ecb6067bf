import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { describeCourse } from "../../../env/course/describe.ts";
import { readCourse, readRide } from "../../../env/course/read.ts";
import {
  DEGREE_M,
  FIT_FIELDS,
  fitFile,
  fitRecord,
  fitWithDeveloperField,
  gpx,
  joined,
  POINTS,
  table,
  tcx,
  tcxTrack,
  track,
  utf8,
} from "../../support/device-files.ts";

const bytesOf = (content) => (typeof content === "string" ? utf8(content) : content);
const courseOf = (name, content) => readCourse(bytesOf(content), name);
const expectWarning = (warnings, warning) =>
  warning ? expect(warnings.join("\n")).toMatch(warning) : expect(warnings).toEqual([]);

function expectCourse(name, content, warning) {
  const { course, warnings } = courseOf(name, content);
  const { length, ascent, minElevation } = describeCourse(course);
  expect(Math.abs(length - 1000)).toBeLessThan(12);
  expect(Math.abs(ascent - 50)).toBeLessThan(0.7);
  expect(Math.abs(minElevation - 100)).toBeLessThan(0.7);
  expectWarning(warnings, warning);
}

function expectRide(name, content, warning) {
  const { ride, warnings } = readRide(bytesOf(content), name);
  expect(Math.abs(ride.watts.length - 100)).toBeLessThan(2);
  expect(ride.watts.filter((watts) => Math.abs(watts - 200) > 0.01)).toEqual([]);
  expect(Math.abs(ride.distance.at(-1) - 1000)).toBeLessThan(12);
  expect(Math.abs(describeCourse(ride.course).ascent - 50)).toBeLessThan(1.1);
  expectWarning(warnings, warning);
}

const [FIRST_HALF, SECOND_HALF] = [POINTS.slice(0, 50), POINTS.slice(50)];
const fitOf = (points) => fitFile(points.map((p) => fitRecord(p)));
const FIT = fitFile();
const withNoSize = FIT.slice(0, -2).fill(0, 4, 8);
const RIDE_HEADER = "time_s,power_w,distance_m,elevation_m";
const rideRow = (p) => [p.seconds, p.watts, p.metres, p.height];
const RIDE = table(RIDE_HEADER, rideRow);
const withPlaces = (titles, row) =>
  table(`time_s,power_w,elevation_m,${titles}`, (p, i) => [p.seconds, p.watts, p.height, ...row(p, i)]);
const aligned = (header, row) =>
  table(header, (p, i) => row(p, i).map((cell) => String(cell).padStart(14)), { delimiter: "" });
const withAltitudeFirst = (heightOf) => table(`altitude,${RIDE_HEADER}`, (p, i) => [heightOf(p, i), ...rideRow(p)]);
const UNEVEN = POINTS.filter((_, i) => i % 5 !== 1 && i % 5 !== 2);
const legs = (legOf) =>
  table(
    "time_s,power_w,elevation_m,lat,lon,distance",
    (p, i) => [p.seconds, p.watts, p.height, p.lat, p.lon, legOf(p, i)],
    {
      points: UNEVEN,
    },
  );

describe.each([
  ["a track twice", "a.gpx", gpx(track() + track()), /101 points repeating/],
  ["a track that starts again", "a.gpx", gpx(track(FIRST_HALF) + track()), /50 points repeating/],
  ["laps that overlap", "a.tcx", tcx(tcxTrack(POINTS.slice(0, 70)) + tcxTrack(SECOND_HALF)), /20 points repeating/],
  ["a thinned copy first", "a.gpx", gpx(track(POINTS.filter((_, i) => i % 5 === 0)) + track()), /21 points repeating/],
  ["a copy of the middle first", "a.gpx", gpx(track(POINTS.slice(30, 60)) + track()), /30 points repeating/],
  ["overlapping tracks, the later first", "a.gpx", gpx(track(POINTS.slice(40)) + track(FIRST_HALF)), /10 points/],
  [
    "a second receiver's track, with the only power",
    "a.gpx",
    gpx(track().replaceAll("power>", "hr>") + track(POINTS.map((p) => ({ ...p, lon: 7.0001 })))),
    /101 points repeating/,
  ],
  ["a FIT twice", "a.fit", joined(FIT, FIT), /repeating/],
  ["a table twice", "a.csv", `${RIDE}\n${RIDE}`, /repeating/],
  ["foreign elements in GPX", "a.gpx", gpx(track(POINTS, "<x:ele>0</x:ele><x:time>0</x:time><x:power>3</x:power>"))],
  ["a foreign default namespace", "a.gpx", gpx(track(POINTS, '<ele xmlns="urn:other">0</ele>'))],
  ["a track in an extension", "a.gpx", gpx(`${track()}<extensions>${track(POINTS.toReversed())}</extensions>`)],
  [
    "GPX with a prefix",
    "a.gpx",
    gpx()
      .replace(/<(\/?)(?!power|\/)/g, "<$1g:")
      .replace("xmlns=", "xmlns:g="),
  ],
  ["foreign elements in TCX", "a.tcx", tcx(tcxTrack(POINTS, "<AltitudeMeters>0</AltitudeMeters><x:Watts>3</x:Watts>"))],
  [
    "an odometer's impossible readings",
    "a.tcx",
    tcx(tcxTrack(POINTS.map((p, i) => (i % 30 === 29 ? { ...p, metres: 1e308 } : p)))),
  ],
  ["a bare ampersand", "a.gpx", gpx(`<metadata><link href="?a=1&b=2"/><name>R&D &nbsp;</name></metadata>${track()}`)],
  ["gzipped GPX", "a.gpx.gz", gzipSync(gpx())],
  ["gzipped FIT", "A.FIT.GZ", gzipSync(FIT)],
  ["gzip without its ending", "a.tcx", gzipSync(tcx())],
  ["the ending without gzip", "a.csv.gz", RIDE],
  ["a chained FIT", "a.fit", joined(fitOf(FIRST_HALF), fitOf(SECOND_HALF))],
  ["a chain that starts with no records", "a.fit", joined(fitFile([]), FIT)],
  [
    "a chain with a cut part",
    "a.fit",
    joined(fitOf(POINTS.slice(0, 51)).slice(0, -7), fitOf(SECOND_HALF)),
    /ends early/,
  ],
  ["a wrong checksum", "a.fit", FIT.with(-1, FIT.at(-1) ^ 1), /checksum/],
  ["no checksum", "a.fit", FIT.slice(0, -2), /checksum/],
  ["a FIT cut within a record", "a.fit", FIT.slice(0, -9), /ends early/],
  ["a FIT that states no size, padded with zeros", "a.fit", joined(withNoSize, new Uint8Array(500)), /ends early/],
  ["bytes after a FIT", "a.fit", joined(FIT, utf8("\r\n"))],
  ...["altitude", "enhanced_altitude", "power", "position_lat", "timestamp"].map((name) => [
    `a developer's field named ${name}`,
    "a.fit",
    fitWithDeveloperField(name),
  ]),
  [
    "a dead enhanced altitude",
    "a.fit",
    fitFile(POINTS.map((p) => [...fitRecord(p), ...FIT_FIELDS.enhancedHeight({ height: 0 })])),
  ],
  [
    "a record for each sensor",
    "a.fit",
    fitFile(POINTS.flatMap((p) => ["place", "height", "watts"].map((name) => fitRecord(p, ["time", name])))),
  ],
  [
    "positions and heights in turn",
    "a.fit",
    // Both ends are whole, since no reader could know the height beyond the last one given.
    fitFile(POINTS.map((p, i) => fitRecord(p, i % 100 ? ["time", "watts", i % 2 ? "height" : "place"] : undefined))),
  ],
  [
    "all the heights after all the positions",
    "a.fit",
    joined(
      ...[["place", "watts"], ["height"]].map((names) => fitFile(POINTS.map((p) => fitRecord(p, ["time", ...names])))),
    ),
  ],
  [
    "records that split part of the way",
    "a.fit",
    fitFile(
      POINTS.flatMap((p, i) =>
        i < 60 ? [fitRecord(p)] : [fitRecord(p, ["time", "place", "watts"]), fitRecord(p, ["time", "height"])],
      ),
    ),
  ],
  [
    "an enhanced altitude that is often left at zero",
    "a.fit",
    fitFile(POINTS.map((p, i) => [...fitRecord(p), ...FIT_FIELDS.enhancedHeight(i % 3 ? p : { height: -500 })])),
  ],
  ["an altitude that is mostly -9999", "a.csv", withAltitudeFirst((p, i) => (i > 90 ? p.height : -9999))],
  [
    "an altitude that sticks on the way",
    "a.csv",
    withAltitudeFirst((p) => Math.min(p.height, 120)),
    /"elevation_m" was/,
  ],
  ["an altitude that is only noise", "a.csv", withAltitudeFirst((_, i) => (i % 3) / 10 + 0.1), /"elevation_m" was/],
  ["an altitude in unnamed feet", "a.csv", withAltitudeFirst((p) => p.height / 0.3048), /"elevation_m" was/],
  [
    "the ascent before the altitude",
    "a.csv",
    table(`total elevation,${RIDE_HEADER}`, (p) => [p.height - 99, ...rideRow(p)]),
  ],
  [
    "two distances that disagree",
    "a.csv",
    table(`${RIDE_HEADER},wheel_dist_m`, (p) => [...rideRow(p), p.metres / 2]),
    /distances in "distance_m" and "wheel_dist_m" disagree/,
  ],
  [
    "laps below the table",
    "a.csv",
    `${RIDE}\n\nLap,Time,Watts,Km\n1,150,300,0.5\n2,150,300,0.5`,
    /^skipped another table, from line 104$/,
  ],
  ["zones below the table", "a.csv", `${RIDE}\n\nZone,Seconds\n1,50\n2,50`, /another table/],
  ["a note within the table", "a.csv", RIDE.replace("\n50,", "\n\nSecond lap,,uphill\n50,"), /^skipped 1 line of text/],
  ["units that could be a header", "a.csv", table("time,power,distance,altitude\nsec,watt,meter,meter", rideRow)],
  ["a header in Windows-1252", "a.csv", Buffer.from(table("Zeit,Leistung,Distanz,Höhe", rideRow), "latin1")],
  [
    "columns lined up by tabs",
    "a.txt",
    table(RIDE_HEADER.replaceAll(",", "\t"), (p) => rideRow(p).toSpliced(3, 0, ""), { delimiter: "\t" }),
  ],
  [
    "microdegrees near the equator",
    "a.csv",
    withPlaces("lat,lon", (p) => [Math.round((p.lat - 44) * 1e6), 103e6]),
    /as millionths/,
  ],
  ["a dead altitude first", "a.csv", table(`altitude,${RIDE_HEADER}`, (p) => [0, ...rideRow(p)])],
  ["a stuck altitude first", "a.csv", table(`altitude,${RIDE_HEADER}`, (p) => [-500, ...rideRow(p)])],
  ["an empty distance first", "a.csv", table(`wheel dist,${RIDE_HEADER}`, (p) => ["", ...rideRow(p)])],
  ["text under a second altitude", "a.csv", table(`altitude source,${RIDE_HEADER}`, (p) => ["gps", ...rideRow(p)])],
  ["two altitudes that agree", "a.csv", table(`${RIDE_HEADER},gps alt`, (p) => [...rideRow(p), p.height + 47])],
  [
    "two altitudes that do not",
    "a.csv",
    table(`${RIDE_HEADER},gps alt`, (p) => [...rideRow(p), 3.28 * p.height]),
    /disagree/,
  ],
  ["dead distances", "a.csv", withPlaces("lat,lon,distance", (p) => [p.lat, p.lon, 0])],
  ["distances in unnamed kilometres", "a.csv", withPlaces("lat,lon,distance", (p) => [p.lat, p.lon, p.metres / 1000])],
  [
    "distances from a wrong wheel",
    "a.csv",
    withPlaces("lat,lon,dist_m", (p) => [p.lat, p.lon, p.metres / 2]),
    /positions were used/,
  ],
  [
    "an odometer that restarts",
    "a.csv",
    withPlaces("lat,lon,dist_m", (p) => [p.lat, p.lon, p.metres % 600]),
    /^$|did not advance/,
  ],
  ["equal legs", "a.csv", withPlaces("lat,lon,distance", (p, i) => [p.lat, p.lon, i && 10]), /each leg/],
  ["legs to each point", "a.csv", legs((p, i) => i && p.metres - UNEVEN[i - 1].metres), /each leg/],
  ["legs from each point", "a.csv", legs((p, i) => (UNEVEN[i + 1] ?? p).metres - p.metres), /each leg/],
  ["microdegrees", "a.csv", withPlaces("lat,lon", (p) => [Math.round(p.lat * 1e6), p.lon * 1e6]), /as millionths/],
  ["E7 by its title", "a.csv", withPlaces("latitudeE7,longitudeE7", (p) => [Math.round(p.lat * 1e7), p.lon * 1e7])],
  [
    "semicircles by the distances",
    "a.csv",
    withPlaces("lat,lon,distance", (p) => [...FIT_FIELDS.place(p).map(({ value }) => value), p.metres]),
    /semicircles/,
  ],
  ["a summary above the header", "a.csv", `Time,Avg power,Distance,Max altitude\n100,200,1000,150\n\n${RIDE}`],
  ["long tables above the header", "a.csv", `Zone,From,To,Share\n${"1,0,150,10\n".repeat(300)}${RIDE}`],
  ["aligned columns", "a.txt", aligned("      time (s)     power (W)  distance (m) elevation (m)", rideRow)],
  ["aligned phrases", "a.txt", aligned("  Time in secs   Power watts    Distance m   Elevation m", rideRow)],
  [
    "aligned columns with blank cells",
    "a.txt",
    aligned("            hr        time_s       power_w    distance_m   elevation_m", (p, i) => [
      i % 2 ? "" : 140,
      ...rideRow(p),
    ]),
  ],
  [
    "numbered rows",
    "a.txt",
    aligned(`${" ".repeat(14)}        time_s       power_w    distance_m   elevation_m`, (p, i) => [i, ...rideRow(p)]),
  ],
  [
    "a header in a comment",
    "a.txt",
    table("# time_s power_w distance_m elevation_m hr", (p) => [...rideRow(p), 140], { delimiter: " " }),
  ],
])("%s", (...[, name, content, warning]) => {
  test("as a course", () => expectCourse(name, content, warning));
  test("as a ride", () => expectRide(name, content, warning));
});

test.each([
  [
    "a dead power column first",
    table(`power,${RIDE_HEADER.replace("power", "crank power")}`, (p) => [0, ...rideRow(p)]),
    /"crank power_w" was read/,
  ],
  [
    "a spreadsheet's serial dates",
    table("time,power,distance,elevation", (p) => rideRow(p).with(0, 45809.375 + p.seconds / 86_400)),
  ],
  [
    "units in the cells",
    table("time,power,distance,elevation", (p) => [`${p.seconds} s`, "200 W", `${p.metres} m`, `${p.height} m`]),
  ],
  [
    "a spreadsheet's mm:ss.0 across the hour",
    table("time,power,distance,elevation", (p) =>
      rideRow(p).with(0, `${p.seconds < 60 ? 59 : "00"}:${p.time.slice(17, 21)}`),
    ),
  ],
  [
    "speeds that its times and distances deny",
    table(`${RIDE_HEADER},speed (m/s)`, (p) => [...rideRow(p), 100]),
    /speeds are 10 times/,
  ],
  ["the newest row first", table(RIDE_HEADER, rideRow, { points: POINTS.toReversed() })],
])("a ride with %s", (_, content, warning) => expectRide("a.csv", content, warning));

test("a course warns if its odometer and positions disagree", () => {
  const content = tcx(tcxTrack(POINTS.map((p) => ({ ...p, metres: 2 * p.metres }))));
  expectCourse("a.tcx", content, /distances give 2\.00 km and its positions 1\.00 km/);
});

test("the odometer measures the road where the position is frozen", () => {
  const content = tcx(tcxTrack(POINTS.map((p, i) => ({ ...p, lat: POINTS[Math.min(i, 30)].lat }))));
  expectCourse("a.tcx", content, /no valid position at 70 points/);
  expectRide("a.tcx", content);
});

test("a device's table whose only altitude is dead gets a warning, and a flat course does not", () => {
  expect(
    courseOf(
      "a.csv",
      table(RIDE_HEADER, (p) => rideRow(p).with(3, 0)),
    ).warnings,
  ).toEqual([expect.stringMatching(/every elevation is 0/)]);
  expect(courseOf("a.csv", "distance_m,elevation_m\n0,0\n1000,0").warnings).toEqual([]);
});

test.each([
  ["at the same made-up times", (p) => p, (p) => p],
  ["at later times", (p) => ({ ...p, time: new Date(Date.parse(p.time) + 101_000).toISOString() }), (p) => p],
  ["all at one made-up time", (p) => ({ ...p, time: POINTS[0].time }), (p) => ({ ...p, time: POINTS[0].time })],
])("the way back %s is no repeat", (_, back, out) => {
  const home = POINTS.map((p, i) => back({ ...POINTS[100 - i], time: p.time }));
  const { course } = courseOf("a.gpx", gpx(track(POINTS.map(out)) + track(home)));
  expect(describeCourse(course).length).toBeCloseTo(2002, -1);
});

describe("a Garmin route follows its shape points", () => {
  const at = (north, east) => `lat="${north / DEGREE_M}" lon="${6 + east / DEGREE_M}"`;
  /** Two sides of a right triangle. BaseCamp repeats each end among the shape points. */
  const route = (sideM) =>
    gpx(`<rte><rtept ${at(0, 0)}><ele>100</ele><extensions><gpxx:RoutePointExtension>
      <gpxx:rpt ${at(0, 0)}/><gpxx:rpt ${at(sideM, 0)}/><gpxx:rpt ${at(sideM, sideM)}/>
      </gpxx:RoutePointExtension></extensions></rtept><rtept ${at(sideM, sideM)}><ele>150</ele></rtept></rte>`);

  test("with heights from the route's own points", () => expectCourse("a.gpx", route(500)));
  test("and warns if those are far apart", () => {
    expect(courseOf("a.gpx", route(5000)).warnings).toEqual([expect.stringMatching(/no elevation for up to/)]);
  });
});

test("an ampersand stays in a name, however it was written", () => {
  const named = (name) => courseOf("a.gpx", gpx(track().replace("<trk>", `<trk><name>${name}</name>`))).course.name;
  expect(["Hill & Dale", "Hill &amp; Dale", "<![CDATA[Hill & Dale]]>"].map(named)).toEqual(
    Array(3).fill("Hill & Dale"),
  );
});

test("an altimeter that sticks and then catches up keeps its climb, without a wall", () => {
  // A point every 60 m up 5%. The heights stick for 1.2 km, and then leap 60 m.
  const points = Array.from({ length: 60 }, (_, i) => ({
    ...POINTS[0],
    lat: 45 + (60 * i) / DEGREE_M,
    height: 100 + 3 * (i > 20 && i < 40 ? 20 : i),
  }));
  const { course, warnings } = courseOf("a.gpx", gpx(track(points)));
  expect(describeCourse(course).ascent).toBeCloseTo(177, 0);
  expect(describeCourse(course).maxGrade).toBeLessThan(0.16);
  expect(warnings).toEqual([expect.stringMatching(/spread 1 elevation leap/)]);
});

const SHUFFLED = POINTS.map((_, i) => POINTS[(37 * i) % 101]);
const placedTable = (points) => table("lat,lon,distance_m,ele", (p) => [p.lat, p.lon, p.metres, p.height], { points });

test.each([
  ["legs without positions", "a.csv", "distance_m,ele\n0,1\n300,2\n100,3\n200,4", /line 4.*each leg/],
  ["equal legs without positions", "a.csv", "distance_m,ele\n0,1\n300,2\n300,3\n300,4", /does not grow/],
  ["shuffled rows", "a.csv", placedTable(SHUFFLED), /distance falls/],
  ["rows in reverse", "a.csv", placedTable(POINTS.toReversed()), /distance falls/],
  [
    "angles of an unknown unit",
    "a.csv",
    table("lat,lon,ele", (p) => [Math.round(p.lat * 1e7), 7e7, p.height]),
    /not in degrees/,
  ],
  ["a GPX in microdegrees", "a.gpx", gpx(track(POINTS.map((p) => ({ ...p, lat: 1e6 * p.lat })))), /not in degrees/],
  ["a cut gzip file", "a.gpx.gz", gzipSync(gpx()).subarray(0, 300), /gzip file is damaged or ends early/],
  ["a gzip file with a wrong checksum", "a.gpx.gz", new Uint8Array(gzipSync(gpx())).fill(0, -8, -4), /damaged/],
  ["a FIT cut before its records", "a.fit", FIT.slice(0, 30), /ends early/],
  ["a web page named as FIT", "a.fit", "<!doctype html><p>Sign in", /not a valid FIT file/],
  ["an archive", "a.zip", "PK", /unzip it first/],
  ["a workbook", "a.xlsx", "PK", /save the sheet as CSV/],
])("a course is refused for %s", (_, name, content, cause) => {
  expect(() => courseOf(name, content)).toThrow(cause);
});

test("a ride's legs, with no positions to confirm them, are refused", () => {
  const content = table(RIDE_HEADER, (p, i) => rideRow(p).with(2, 9 + (i % 3)));
  expect(() => readRide(utf8(content), "a.csv")).toThrow(/each leg/);
});
