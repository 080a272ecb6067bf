import { InputError } from "../core/errors.ts";
import { checkSampleCount } from "./limits.ts";
import { emptySample, type Recording, sportNamed } from "./recording.ts";
import { walkXml, xmlNumber, xmlSeconds } from "./xml.ts";

/** GPX has no standard for sensors. These are the names in the extensions of Garmin, Strava, Wahoo and Cluetrust. */
const SENSORS = new Map<string, "watts" | "speed" | "cadence" | "celsius">([
  ["power", "watts"],
  ["powerinwatts", "watts"],
  ["watts", "watts"],
  ["speed", "speed"],
  ["cad", "cadence"],
  ["cadence", "cadence"],
  ["atemp", "celsius"],
  ["temp", "celsius"],
  ["temperature", "celsius"],
]);
const SIMULATED = /virtual|indoor|zwift|rouvy/i;

/** Reads the tracks in order or, where there are none, the routes. Waypoints are no part of the road. */
export function readGpx(bytes: Uint8Array): Recording {
  const tracks: Recording = { samples: [], warnings: [] };
  const routes: Recording = { samples: [], warnings: [] };
  let segment = 0;
  let sample = emptySample(segment);
  let sport: string | undefined;
  let inTrackPoint = false;
  walkXml(bytes, "gpx", {
    open(element, attributes) {
      if (element === "trk" || element === "trkseg" || element === "rte") segment++;
      if (element === "gpx" && SIMULATED.test(attributes.creator ?? "")) tracks.isIndoors = true;
      if (element === "trk") sport = undefined;
      if (element !== "trkpt" && element !== "rtept") return;
      inTrackPoint = element === "trkpt";
      sample = emptySample(segment);
      sample.sport = sport;
      sample.latitude = xmlNumber(attributes.lat);
      sample.longitude = xmlNumber(attributes.lon);
      checkSampleCount((element === "trkpt" ? tracks : routes).samples.push(sample));
    },
    close(element, parent, text) {
      if (element === "trkpt") inTrackPoint = false;
      const sensor = inTrackPoint && SENSORS.get(element.toLowerCase());
      // An element that only wraps the reading, such as <Power><Watts>, has no text of its own.
      if (sensor && text.trim()) sample[sensor] = xmlNumber(text);
      if (element === "type" && parent === "trk") {
        sport = sportNamed(text);
        if (SIMULATED.test(text)) tracks.isIndoors = true;
      }
      if (parent === "trkpt" || parent === "rtept") {
        if (element === "ele") sample.elevation = xmlNumber(text);
        if (element === "time") sample.seconds = xmlSeconds(text);
      } else if (element === "name") {
        if (parent === "trk") tracks.name ||= text.trim();
        if (parent === "rte") routes.name ||= text.trim();
      }
    },
  });
  if (tracks.samples.length === 0 && routes.samples.length === 0) {
    throw new InputError("the file has no track or route points; waypoints alone are not a course");
  }
  if (tracks.samples.length === 0) return routes;
  if (routes.samples.length > 0) tracks.warnings.push("the file has both tracks and routes; only the tracks were read");
  return tracks;
}
