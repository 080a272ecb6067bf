import { FitBaseType, FitEncoder } from "fit-file-parser";
import { describe, expect, test } from "vitest";
import { describeCourse } from "../../../env/course/describe.ts";
import { checkFileSize, MAX_FILE_BYTES } from "../../../env/course/limits.ts";
import { readCourse } from "../../../env/course/read.ts";

const DEGREE_M = 111_195.08;
const read = (text: string, name: string, smoothM?: number) =>
  readCourse(new TextEncoder().encode(text), name, { smoothM });

interface Point {
  north: number;
  east?: number;
  height?: number;
  seconds?: number;
}

/** 2 km due north at 5%, a point every 10 m. */
const ramp = (): Point[] => Array.from({ length: 201 }, (_, i) => ({ north: 10 * i, height: 100 + i / 2 }));
const timed = (points: Point[]): Point[] => points.map((point, seconds) => ({ ...point, seconds }));
const changed = (from: number, to: number, change: (point: Point) => Partial<Point>): Point[] =>
  ramp().map((point, i) => (i >= from && i <= to ? { ...point, ...change(point) } : point));

function gpx(...segments: Point[][]): string {
  const point = ({ north, east = 0, height, seconds }: Point): string =>
    `<trkpt lat="${north / DEGREE_M}" lon="${6 + east / DEGREE_M}">${height === undefined ? "" : `<ele>${height}</ele>`}${
      seconds === undefined ? "" : `<time>${new Date(seconds * 1000).toISOString()}</time>`
    }</trkpt>`;
  return `<gpx><trk>${segments.map((points) => `<trkseg>${points.map(point).join("")}</trkseg>`).join("")}</trk></gpx>`;
}

function expectRamp({ course, warnings }: ReturnType<typeof readCourse>, warning?: RegExp): void {
  const { length, ascent, maxGrade } = describeCourse(course);
  expect(Math.abs(length - Math.hypot(2000, 100))).toBeLessThan(8);
  expect(Math.abs(ascent - 100)).toBeLessThan(1.1);
  expect(maxGrade).toBeCloseTo(0.05, 2);
  expect(warnings).toEqual(warning ? [expect.stringMatching(warning)] : []);
}

describe("formats", () => {
  test("GPX tracks and routes", () => {
    expectRamp(read(gpx(ramp()), "a.GPX"));
    expectRamp(
      read(
        gpx(ramp())
          .replace(/<\/?trkseg>/g, "")
          .replaceAll("trk", "rte"),
        "a.gpx",
      ),
    );
  });

  test("TCX, whose course points are not the road", () => {
    const point = ({ north, height }: Point) =>
      `<Trackpoint><Position><LatitudeDegrees>${north / DEGREE_M}</LatitudeDegrees><LongitudeDegrees>6</LongitudeDegrees></Position><AltitudeMeters>${height}</AltitudeMeters></Trackpoint>`;
    const body = `<Track>${ramp().map(point).join("")}</Track><CoursePoint><AltitudeMeters>5</AltitudeMeters></CoursePoint>`;
    expectRamp(read(`<TrainingCenterDatabase>${body}</TrainingCenterDatabase>`, "a.tcx"));
  });

  test("FIT with an odometer and no positions", () => {
    const encoder = new FitEncoder();
    for (const { north, height = 0 } of ramp()) {
      encoder.writeMessage(20, [
        { number: 5, size: 4, baseType: FitBaseType.Uint32, value: north * 100 },
        { number: 2, size: 2, baseType: FitBaseType.Uint16, value: Math.round((height + 500) * 5) },
      ]);
    }
    const bytes = encoder.close();
    expectRamp(readCourse(bytes, "a.fit"));
  });

  test("CSV of positions", () => {
    const rows = ramp().map(({ north, height }) => `${north / DEGREE_M},6,${height}`);
    expectRamp(read(["Latitude,Longitude,Altitude (m)", ...rows].join("\n"), "a.csv"));
  });
});

describe("repairs", () => {
  const standing = Array.from({ length: 200 }, (_, i) => ({
    north: 1000 + 3 * Math.sin(2 * i),
    east: 3 * Math.cos(2 * i),
    height: 150,
  }));
  test.each<[string, Point[], RegExp]>([
    ["a spike", changed(50, 50, () => ({ height: 400 })), /spike/],
    ["a wide spike", changed(50, 60, () => ({ height: 20 })), /spike/],
    ["a spike at the start", changed(0, 0, () => ({ height: 400 })), /spike/],
    ["a spike at the end", changed(200, 200, () => ({ height: 400 })), /spike/],
    ["a long run of zeros", changed(50, 120, () => ({ height: 0 })), /spike/],
    ["a hole", changed(50, 90, () => ({ height: undefined })), /missing/],
    ["a no-data marker", changed(50, 90, () => ({ height: -32768 })), /impossible/],
    ["an altimeter reset", changed(100, 200, ({ height = 0 }) => ({ height: height + 60 })), /step/],
    ["a GPS jump", changed(50, 50, () => ({ east: 800 })), /jumped/],
    ["a lasting GPS jump", timed(changed(50, 70, () => ({ east: 800 }))), /jumped/],
    ["a stale first fix", timed([{ north: -9000, height: 700 }, ...ramp()]), /jumped/],
    ["duplicates", ramp().flatMap((point) => [point, point]), /201 points duplicating/],
    ["standing still", ramp().toSpliced(101, 0, ...standing), /standing still/],
  ])("%s", (_, points, warning) => expectRamp(read(gpx(points), "a.gpx"), warning));

  test("distant segments are joined, with no point in the gap", () => {
    const far = ramp()
      .slice(100)
      .map(({ north, height = 0 }) => ({ north: north + 5000, height: height + 300 }));
    const result = read(gpx(ramp().slice(0, 101), far), "a.gpx");
    expectRamp(result, /1 gap/);
    expect(result.course.latitude?.filter((degrees) => Math.abs(degrees * DEGREE_M - 3500) < 2499)).toEqual([]);
  });

  test("the turn of an out-and-back is not a jump", () => {
    const out = ramp().slice(0, 50);
    const { course } = read(gpx([...out, { north: 1000, height: 150 }, ...out.toReversed()]), "a.gpx");
    expect(describeCourse(course).length).toBeGreaterThan(2000);
  });

  test("positions cross the antimeridian the short way", () => {
    const { course } = read("lat,lon,ele\n10,179.995,5\n10,-179.995,9", "a.csv");
    expect(course.longitude?.every((degrees) => Math.abs(degrees) >= 179.995 && Math.abs(degrees) <= 180)).toBe(true);
  });
});

describe("CSV as people save it", () => {
  test.each([
    "distance,elevation\n0,100\n1250,110.5\n2500,120",
    "\uFEFFDistance and elevation of our climb\r\n\r\nHöhe [m];Distanz [km]\r\n100;0\r\n110,5;1,250\r\n120;2,500\r\n;\r\n",
    'distance_m,elevation_m\n0,100\n"1,250",110.5\n"2,500",120\nTotal,330.5',
    "distance_m;elevation_m\n0;100\n1.250;110,5\n2.500;120",
    "distance_m\televation_m\r0\t100\r1\u202f250\t110.5\r2\u202f500\t120",
    "sep=;\ndistance;elevation\nkm;m\n0;100\n1.25;110.5\n2.5;120",
    "Distance,Elevation gain,Elevation\n0 km,0,100 m\n1.25 km,10.5,110.5 m\n# the top\n2.5 km,20,120 m",
    "distanceKm altitudeMeters\n10 100\n11.25 110.5\n12.5 120",
  ])("%j", (text) => {
    const { course } = read(text, "dir/hill.csv", 0);
    expect(course).toEqual({ name: "hill", distance: [0, 1250, 2500], elevation: [100, 110.5, 120] });
  });
});

test.each([
  ["a.csv", "0,100\n500,110", /no header/],
  ["a.csv", "distance_m,speed\n0,1", /no elevation column/],
  ["a.csv", "distance,elevation\n0,100\n44.2,101", /names no unit/],
  ["a.csv", "miles,elevation\n0,100\n2,101", /elevation names no unit/],
  ["a.csv", "distance_m,elevation_m\n0,100\n\n500,1o1", /line 4 is not a number/],
  ["a.csv", "distance_m,elevation_m\n0,100\n5oo,1o1\n900,100", /line 3 is not a number/],
  ["a.csv", "distance_m,elevation_m\n0,100\n500,101,5", /line 3 has more values/],
  ["a.csv", "distance_m;elevation_m\n0;1,250\n500;1,260", /decimals or thousands/],
  ["a.csv", "distance_m,elevation_m\n0,0\n100,900", /slope that reaches 1 at \d+ m/],
  ["a.csv", "distance_km,elevation_m\n0,0\n9000,900", /over the limit of 5000 km/],
  ["a.csv", "distance_m,elevation_m\n0,0", /at least two rows/],
  ["a.gpx", gpx(ramp().slice(0, 1)), /under the minimum/],
  ["a.gpx", "<html></html>", /holds <html>/],
  ["a.gpx", "\n<gpx>\n<trk></rte></gpx>", /XML on line 3/],
  ["a.csv", "distance_m,elevation_m\n0,100\n#REF!,101\n900,100", /line 3 is not a number/],
  ["a.gpx", "", /empty/],
  ["a.kml", "<kml/>", /\.gpx, \.tcx/],
])("%s holding %j is refused", (name, text, cause) => {
  expect(() => read(text, name)).toThrow(cause);
});

test("a file over the limit is refused by its size alone", () => {
  expect(() => checkFileSize(MAX_FILE_BYTES + 1)).toThrow(/limit of 400 MB/);
});
