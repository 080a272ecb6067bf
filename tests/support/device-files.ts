/** One small ride, written as devices write it: due north at 10 m/s and 200 W, up 5%, for 1 km. */
import { FitBaseType, FitEncoder } from "fit-file-parser";

export const DEGREE_M = 111_195.08;
const START_MS = Date.UTC(2025, 5, 1, 9);
const FIT_START = (START_MS - Date.UTC(1989, 11, 31)) / 1000;

export const POINTS = Array.from({ length: 101 }, (_, i) => ({
  seconds: i,
  time: new Date(START_MS + 1000 * i).toISOString(),
  metres: 10 * i,
  lat: 45 + (10 * i) / DEGREE_M,
  lon: 7,
  height: 100 + i / 2,
  watts: 200,
}));

export const utf8 = (text) => new TextEncoder().encode(text);
export const joined = (...parts) => new Uint8Array(Buffer.concat(parts));

export const table = (header, row, { points = POINTS, delimiter = "," } = {}) =>
  [header, ...points.map((point, i) => row(point, i).join(delimiter))].join("\n");

export const trackPoint = (p, extra = "") =>
  `<trkpt lat="${p.lat}" lon="${p.lon}"><ele>${p.height}</ele><time>${p.time}</time><extensions><power>${p.watts}</power></extensions>${extra}</trkpt>`;
export const track = (points = POINTS, extra = "") =>
  `<trk><trkseg>${points.map((p) => trackPoint(p, extra)).join("\n")}</trkseg></trk>`;
export const gpx = (body = track()) =>
  `<gpx xmlns="http://www.topografix.com/GPX/1/1" xmlns:x="urn:other">${body}</gpx>`;

export const tcxTrack = (points = POINTS, extra = "") =>
  `<Track>${points
    .map(
      (p) =>
        `<Trackpoint><Time>${p.time}</Time><Position><LatitudeDegrees>${p.lat}</LatitudeDegrees><LongitudeDegrees>${p.lon}</LongitudeDegrees></Position>` +
        `<AltitudeMeters>${p.height}</AltitudeMeters><DistanceMeters>${p.metres}</DistanceMeters><Extensions>` +
        `<TPX xmlns="http://www.garmin.com/xmlschemas/ActivityExtension/v2"><Watts>${p.watts}</Watts></TPX>${extra}</Extensions></Trackpoint>`,
    )
    .join("\n")}</Track>`;
export const tcx = (body = tcxTrack()) =>
  `<TrainingCenterDatabase xmlns:x="urn:other"><Activities><Activity Sport="Biking"><Lap>${body}</Lap></Activity></Activities></TrainingCenterDatabase>`;

const field = (number, size, type, value) => ({ number, size, baseType: FitBaseType[type], value: Math.round(value) });
const semicircles = (degrees) => (degrees * 2 ** 31) / 180;

/** By the numbers of FIT's profile for a record. */
export const FIT_FIELDS = {
  time: (p) => [field(253, 4, "Uint32", FIT_START + p.seconds)],
  place: (p) => [field(0, 4, "Sint32", semicircles(p.lat)), field(1, 4, "Sint32", semicircles(p.lon))],
  height: (p) => [field(2, 2, "Uint16", 5 * (p.height + 500))],
  enhancedHeight: (p) => [field(78, 4, "Uint32", 5 * (p.height + 500))],
  distance: (p) => [field(5, 4, "Uint32", 100 * p.metres)],
  watts: (p) => [field(7, 2, "Uint16", p.watts)],
};
export const fitRecord = (p, names = ["time", "place", "height", "watts"]) =>
  names.flatMap((name) => FIT_FIELDS[name](p));

export function fitFile(records = POINTS.map((p) => fitRecord(p))) {
  const encoder = new FitEncoder();
  for (const fields of records) encoder.writeMessage(20, fields);
  return encoder.close();
}

/** Every record also holds 999 in an app's own field of this name. The encoder cannot write those. */
export function fitWithDeveloperField(name) {
  const text = [...utf8(name), 0];
  const messages = [0x41, 0, 0, 206, 0, 4, 0, 1, 2, 1, 1, 2, 2, 1, 2, 3, text.length, 7, 1, 0, 0, 0x84, ...text];
  const sample = fitRecord(POINTS[0]);
  messages.push(0x60, 0, 0, 20, 0, sample.length, ...sample.flatMap((f) => [f.number, f.size, f.baseType]), 1, 0, 2, 0);
  const bytesOf = ({ size, value }) => Array.from({ length: size }, (_, i) => (value >> (8 * i)) & 255);
  for (const p of POINTS) messages.push(0, ...[...fitRecord(p), { size: 2, value: 999 }].flatMap(bytesOf));
  const part = [12, 0x20, 0, 8, ...bytesOf({ size: 4, value: messages.length }), ...utf8(".FIT"), ...messages];
  return Uint8Array.from([...part, ...bytesOf({ size: 2, value: FitEncoder.calculateCRC(part) })]);
}
