import { InputError } from "../core/errors.ts";
import { checkSampleCount } from "./limits.ts";
import { emptySample, type Recording } from "./recording.ts";
import { walkXml, xmlNumber, xmlSeconds } from "./xml.ts";

/** Reads the tracks in order or, where there are none, the routes. Waypoints are no part of the road. */
export function readGpx(bytes: Uint8Array): Recording {
  const tracks: Recording = { samples: [], warnings: [] };
  const routes: Recording = { samples: [], warnings: [] };
  let segment = 0;
  let sample = emptySample(segment);
  walkXml(bytes, "gpx", {
    open(element, attributes) {
      if (element === "trk" || element === "trkseg" || element === "rte") segment++;
      if (element !== "trkpt" && element !== "rtept") return;
      sample = emptySample(segment);
      sample.latitude = xmlNumber(attributes.lat);
      sample.longitude = xmlNumber(attributes.lon);
      checkSampleCount((element === "trkpt" ? tracks : routes).samples.push(sample));
    },
    close(element, parent, text) {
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
