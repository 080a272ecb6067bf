/** The sensors of a GPX or TCX point. They sit in extensions, where any program may put an element of the same name. */
import type { Sample } from "./recording.ts";
import { type XmlElement, xmlNumber } from "./xml.ts";

type Sensor = "watts" | "speed" | "cadence" | "celsius";

/** The names in the extensions of Garmin, Strava, Wahoo and Cluetrust. */
const SENSORS = new Map<string, Sensor>([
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
const KNOWN_NAMESPACES = /^$|garmin\.com|topografix\.com|cluetrust\.com|^(gpxtpx|gpxpx|gpxdata|ns3)$/i;

export interface SensorReadings {
  /** Notes the element, if it is a sensor's. `index` is that of its point. */
  add(element: XmlElement, text: string, index: number): void;
  /** An element of an unknown namespace is only read where the known ones give nothing. */
  writeTo(samples: Sample[]): void;
}

export function sensorReadings(): SensorReadings {
  const bySensor = new Map<Sensor, { known: number[]; foreign: number[] }>();
  return {
    add({ name, namespace }, text, index) {
      const sensor = SENSORS.get(name.toLowerCase());
      // An element that only wraps the reading, such as <Power><Watts>, has no text of its own.
      if (!sensor || !text.trim()) return;
      const lists = bySensor.get(sensor) ?? { known: [], foreign: [] };
      bySensor.set(sensor, lists);
      lists[KNOWN_NAMESPACES.test(namespace) ? "known" : "foreign"][index] = xmlNumber(text);
    },
    writeTo(samples) {
      for (const [sensor, { known, foreign }] of bySensor) {
        const values = known.length === 0 || (!known.some(Boolean) && foreign.some(Boolean)) ? foreign : known;
        values.forEach((value, i) => {
          samples[i][sensor] = value;
        });
      }
    },
  };
}
