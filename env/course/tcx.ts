import { InputError } from "../core/errors.ts";
import { checkSampleCount } from "./limits.ts";
import { emptySample, type Recording, sportNamed } from "./recording.ts";
import { walkXml, xmlNumber, xmlSeconds } from "./xml.ts";

/** Reads the track points of courses and activities. */
export function readTcx(bytes: Uint8Array): Recording {
  const recording: Recording = { samples: [], warnings: [] };
  let segment = 0;
  let sample = emptySample(segment);
  let sport: string | undefined;
  // Course points have positions and heights too.
  let inTrackpoint = false;
  walkXml(bytes, "TrainingCenterDatabase", {
    open(element, attributes) {
      if (element === "Activity") sport = sportNamed(attributes.Sport);
      if (element === "Transition") sport = "transition";
      if (element === "Track") segment++;
      if (element !== "Trackpoint") return;
      inTrackpoint = true;
      sample = emptySample(segment);
      sample.sport = sport;
      checkSampleCount(recording.samples.push(sample));
    },
    close(element, parent, text) {
      if (element === "Name" && parent === "Course") recording.name ||= text.trim();
      if (element === "Trackpoint") inTrackpoint = false;
      if (!inTrackpoint) return;
      if (element === "LatitudeDegrees") sample.latitude = xmlNumber(text);
      if (element === "LongitudeDegrees") sample.longitude = xmlNumber(text);
      if (element === "AltitudeMeters") sample.elevation = xmlNumber(text);
      if (element === "DistanceMeters") sample.distance = xmlNumber(text);
      if (element === "Time") sample.seconds = xmlSeconds(text);
      if (element === "Watts") sample.watts = xmlNumber(text);
      if (element === "Speed") sample.speed = xmlNumber(text);
      if (element === "Cadence") sample.cadence = xmlNumber(text);
    },
  });
  if (recording.samples.length === 0) throw new InputError("the file has no track points");
  return recording;
}
