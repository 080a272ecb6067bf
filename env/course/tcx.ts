import { InputError } from "../core/errors.ts";
import { checkSampleCount } from "./limits.ts";
import { emptySample, isSimulated, type Recording, sportNamed } from "./recording.ts";
import { walkXml, xmlNumber, xmlSeconds } from "./xml.ts";
import { sensorReadings } from "./xml-sensors.ts";

/** Reads the track points of courses and activities. */
export function readTcx(bytes: Uint8Array): Recording {
  const recording: Recording = { samples: [], warnings: [] };
  let segment = 0;
  let sample = emptySample(segment);
  let sport: string | undefined;
  const sensors = sensorReadings();
  // Course points have positions and heights too.
  let inTrackpoint = false;
  walkXml(bytes, "TrainingCenterDatabase", {
    open({ name, attributes, isNative }) {
      if (!isNative) return;
      if (name === "Activity") sport = sportNamed(attributes.Sport);
      if (name === "Activity" && isSimulated(attributes.Sport)) recording.isIndoors = true;
      if (name === "Transition") sport = "transition";
      if (name === "Track") segment++;
      if (name !== "Trackpoint") return;
      inTrackpoint = true;
      sample = emptySample(segment);
      sample.sport = sport;
      checkSampleCount(recording.samples.push(sample));
    },
    close(element, text) {
      if (inTrackpoint) sensors.add(element, text, recording.samples.length - 1);
      const { name, parent, isNative } = element;
      if (!isNative) return;
      if (name === "Name" && parent?.name === "Course") recording.name ||= text.trim();
      const namesProgram = name === "Name" && (parent?.name === "Creator" || parent?.name === "Author");
      if (namesProgram && isSimulated(text)) recording.isIndoors = true;
      if (name === "Trackpoint") inTrackpoint = false;
      if (!inTrackpoint) return;
      if (name === "LatitudeDegrees") sample.latitude = xmlNumber(text);
      if (name === "LongitudeDegrees") sample.longitude = xmlNumber(text);
      if (name === "AltitudeMeters") sample.elevation = xmlNumber(text);
      if (name === "DistanceMeters") sample.distance = xmlNumber(text);
      if (name === "Time") sample.seconds = xmlSeconds(text);
    },
  });
  sensors.writeTo(recording.samples);
  if (recording.samples.length === 0) throw new InputError("the file has no track points");
  return recording;
}
