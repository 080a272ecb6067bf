import { FitBaseType, FitEncoder } from "fit-file-parser";
import { describe, expect, test } from "vitest";
import { readRide } from "../../../env/course/read.ts";

const DEGREE_M = 111_195.08;
const START = Date.UTC(2025, 5, 1, 9);
const FIT_START = (START - Date.UTC(1989, 11, 31)) / 1000;

interface Point {
  seconds: number;
  metres: number;
  watts?: number;
  cadence?: number;
}

/** Five minutes due north at 10 m/s and 200 W, up 2%, at 12 °C. */
const steady = (): Point[] =>
  Array.from({ length: 300 }, (_, i) => ({ seconds: i + 1, metres: 10 * (i + 1), watts: 200 }));
const changed = (from: number, to: number, change: (point: Point) => Partial<Point>): Point[] =>
  steady().map((point, i) => (i >= from && i < to ? { ...point, ...change(point) } : point));
const heightOf = ({ metres }: Point): number => 100 + 0.02 * metres;
const iso = ({ seconds }: Point): string => new Date(START + 1000 * seconds).toISOString();
const read = (text: string, name: string) => readRide(new TextEncoder().encode(text), name);
const table = (header: string, row: (point: Point) => unknown[], points = steady(), delimiter = ","): string =>
  [header, ...points.map((point) => row(point).join(delimiter))].join("\n");
const readPoints = (points: Point[]) =>
  read(
    table(
      "time_s,distance_m,elevation_m,power_w,cadence",
      (p) => [p.seconds, p.metres, heightOf(p), p.watts, p.cadence],
      points,
    ),
    "a.csv",
  );

function tcxActivity(points: Point[], sport = "Biking"): string {
  const trackpoint = (p: Point): string =>
    `<Trackpoint><Time>${iso(p)}</Time><AltitudeMeters>${heightOf(p)}</AltitudeMeters><DistanceMeters>${p.metres}</DistanceMeters>` +
    `<Extensions><ns3:TPX><ns3:Speed>10</ns3:Speed><ns3:Watts>${p.watts}</ns3:Watts></ns3:TPX></Extensions></Trackpoint>`;
  return `<Activity Sport="${sport}"><Lap><Track>${points.map(trackpoint).join("")}</Track></Lap></Activity>`;
}
const tcx = (...activities: string[]): string =>
  `<TrainingCenterDatabase xmlns:ns3="x"><Activities>${activities.join("")}</Activities></TrainingCenterDatabase>`;

/** The sports are FIT's numbers: 1 is running, 2 cycling and 5 swimming. */
function fitFile(...legs: [sport: number, points: Point[]][]): Uint8Array {
  const encoder = new FitEncoder();
  const field = (number: number, size: 1 | 2 | 4, value: number) => ({
    number,
    size,
    baseType: { 1: FitBaseType.Uint8, 2: FitBaseType.Uint16, 4: FitBaseType.Uint32 }[size],
    value: Math.round(value),
  });
  for (const p of legs.flatMap(([, points]) => points)) {
    encoder.writeMessage(20, [
      field(253, 4, FIT_START + p.seconds),
      field(5, 4, 100 * p.metres),
      field(2, 2, 5 * (heightOf(p) + 500)),
      field(7, 2, p.watts ?? 0xffff),
      { ...field(13, 1, 12), baseType: FitBaseType.Sint8 },
    ]);
  }
  for (const [sport, points] of legs) {
    encoder.writeMessage(18, [
      field(2, 4, FIT_START + points[0].seconds),
      { ...field(5, 1, sport), baseType: FitBaseType.Enum },
    ]);
  }
  return encoder.close();
}

function expectSteady({ ride, warnings }: ReturnType<typeof readRide>, warning?: RegExp): void {
  expect(ride.watts).toHaveLength(300);
  expect(ride.watts.filter((watts) => !(Math.abs(watts - 200) < 0.2))).toEqual([]);
  expect(ride.speed?.filter((speed) => !(Math.abs(speed - 10) < 0.05))).toEqual([]);
  expect(ride.distance?.at(-1)).toBeCloseTo(3000, -1);
  expect(ride.course?.elevation.at(-1)).toBeCloseTo(160, 0);
  expect(warnings).toEqual(warning ? [expect.stringMatching(warning)] : []);
}

describe("formats", () => {
  test("TCX and FIT", () => {
    expectSteady(read(tcx(tcxActivity(steady())), "a.tcx"));
    const fromFit = readRide(fitFile([2, steady()]), "a.fit");
    expectSteady(fromFit);
    expect(fromFit.ride.celsius?.[100]).toBe(12);
  });

  test("GPX, which has only positions to measure the road", () => {
    const point = (p: Point): string =>
      `<trkpt lat="${45 + p.metres / DEGREE_M}" lon="6"><ele>${heightOf(p)}</ele><time>${iso(p)}</time><extensions>` +
      `<power>200</power><t:TrackPointExtension><t:atemp>12</t:atemp></t:TrackPointExtension></extensions></trkpt>`;
    const result = read(`<gpx xmlns:t="x"><trk><trkseg>${steady().map(point).join("")}</trkseg></trk></gpx>`, "a.gpx");
    expectSteady(result);
    expect(result.ride.celsius?.[100]).toBe(12);
  });

  const comma = (value: number): string => String(value).replace(".", ",");
  test.each<[string, (point: Point) => unknown[], string?]>([
    ["secs,km,alt,watts,kph", (p) => [p.seconds, p.metres / 1000, heightOf(p), 200, 36]],
    ["Minutes,Km,Altitude (m),Watts", (p) => [(p.seconds / 60).toFixed(5), p.metres / 1000, heightOf(p), 200]],
    ["timestamp,distance,altitude,target power,power", (p) => [iso(p), p.metres, heightOf(p), 999, 200]],
    ["Time,Speed (mph),Elevation (ft),Power", (p) => [iso(p).slice(11, 19), 22.3694, heightOf(p) / 0.3048, 200]],
    ["Zeit;Distanz (km);Höhe (m);Leistung", (p) => [p.seconds, comma(p.metres / 1000), comma(heightOf(p)), 200], ";"],
  ])("CSV headed %s", (header, row, delimiter) => {
    expectSteady(read(table(header, row, steady(), delimiter), "a.csv"));
  });

  test("a table of time and power alone is a ride without a road", () => {
    const { ride } = read(
      table("time,watts,temp (F)", (p) => [p.seconds, 200, 50]),
      "a.csv",
    );
    expect([ride.watts.length, ride.course, ride.celsius?.[0]]).toEqual([300, undefined, 10]);
  });

  test("a temperature without a unit", () => {
    const withHeat = (header: string, unitM: number, degrees: number) =>
      read(
        table(`time,watts,${header},Temperatures`, (p) => [p.seconds, 200, p.metres / unitM, degrees]),
        "a.csv",
      );
    expect(withHeat("km", 1000, 41).ride.celsius?.[0]).toBe(41);
    expect(withHeat("miles", 1609.344, 77).ride.celsius?.[0]).toBe(25);
    const { ride, warnings } = withHeat("miles", 1609.344, 41);
    expect([ride.celsius, warnings]).toEqual([undefined, [expect.stringMatching(/Celsius or Fahrenheit/)]]);
  });

  test("a simulated road, a motor and estimated watts are not taken for a rider on a road", () => {
    const zwift = tcxActivity(steady()).replace("</Activity>", "<Creator><Name>Zwift</Name></Creator></Activity>");
    expect(read(tcx(zwift), "a.tcx").ride.course).toBeUndefined();
    expect(read(tcx(tcxActivity(steady(), "VirtualRide")), "a.tcx").ride.course).toBeUndefined();
    // 21 is FIT's number for e-biking.
    expect(() => readRide(fitFile([21, steady()]), "a.fit")).toThrow(/with a motor/);
    const estimated = table("time,distance,altitude,watts_calc", (p) => [p.seconds, p.metres, heightOf(p), 200]);
    expectSteady(read(estimated, "a.csv"), /an estimate/);
  });

  test("a triathlon gives its bike leg", () => {
    const leg = (shiftS: number): Point[] =>
      steady().map((p) => ({ seconds: p.seconds + shiftS, metres: 0, watts: 350 }));
    expectSteady(readRide(fitFile([5, leg(-400)], [2, steady()], [1, leg(400)]), "a.fit"), /only the cycling/);
    expectSteady(read(tcx(tcxActivity(steady()), tcxActivity(leg(400), "Running")), "a.tcx"), /only the cycling/);
    expect(() => readRide(fitFile([1, steady()]), "a.fit")).toThrow(/records running, not cycling/);
  });

  test("a file without power is refused with that cause", () => {
    const powerless = changed(0, 300, () => ({ watts: undefined }));
    expect(() => readRide(fitFile([2, powerless]), "a.fit")).toThrow(/has no power/);
    expect(() =>
      read(
        table("time,distance_m", (p) => [p.seconds, p.metres]),
        "a.csv",
      ),
    ).toThrow(/no power column/);
  });
});

describe("tables that are not a ride's samples", () => {
  test("a list of laps is refused", () => {
    const laps = "Laps,Time,Distance km,Avg Power,Max Power\n1,9:31,5,212,480\n2,9:45,5,205,391\n3,9:52,5,198,402";
    expect(() => read(laps, "laps.csv")).toThrow(/only average power/);
  });

  test("times that a spreadsheet cut to the minute are refused", () => {
    const cut = table("timestamp,power", (p) => [iso(p).slice(0, 16).replace("T", " "), 200]);
    expect(() => read(cut, "a.csv")).toThrow(/line 2 .* with its seconds/);
  });

  test("minutes, seconds and hundredths are not taken for hours", () => {
    const rows = ["Elapsed time [s],Power [W]", "00:01:00,200", "00:02:00,210", "00:03:00,220"];
    expect(() => read(rows.join("\n"), "trainer.csv")).toThrow(/60 s apart/);
  });
});

describe("repairs", () => {
  test("a stopped timer and standing still are both pauses", () => {
    const resumed = changed(100, 300, ({ seconds }) => ({ seconds: seconds + 120 }));
    const standing = Array.from({ length: 120 }, (_, i) => ({ seconds: 101 + i, metres: 1000, watts: 0 }));
    const { ride } = readPoints(resumed);
    expect([ride.watts.length, ride.pauses[100]]).toEqual([300, 120]);
    const stood = readPoints([...resumed, ...standing]).ride;
    expect([stood.watts.length, stood.pauses[100], stood.distance?.at(-1)]).toEqual([300, 120, 3000]);
  });

  test("uneven samples weigh by their time", () => {
    // 100 W for 200 s, sampled every 10 s, and then 400 W for 100 s, sampled every second.
    const points = changed(0, 300, ({ seconds }) => ({ watts: seconds <= 200 ? 100 : 400 }));
    const { ride } = readPoints(points.filter(({ seconds }) => seconds === 1 || seconds > 200 || seconds % 10 === 0));
    expect(ride.watts).toEqual(points.map(({ watts }) => watts));
  });

  test("spikes and short dropouts are mended", () => {
    expectSteady(readPoints(changed(50, 51, () => ({ watts: 1800 }))), /removed 1 power spike/);
    expectSteady(readPoints(changed(50, 58, () => ({ watts: undefined }))), /1 short dropout/);
    expectSteady(readPoints(changed(50, 52, () => ({ watts: 0, cadence: 90 }))), /1 short dropout/);
  });

  test("a sprint and a coast are kept, and a long dropout stays unknown", () => {
    const wattsAt55 = (to: number, change: Partial<Point>) => readPoints(changed(50, to, () => change)).ride.watts[55];
    expect(wattsAt55(58, { watts: 1100 })).toBe(1100);
    expect(wattsAt55(58, { watts: undefined, cadence: 0 })).toBe(0);
    expect(wattsAt55(110, { watts: undefined })).toBeNaN();
  });
});
