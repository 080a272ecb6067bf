/** The commands of the README and the riders' guide, and the files that they expect a user to have. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { DEGREE_M, fitFile, fitRecord, gpx, tcx, tcxTrack, track } from "../support/device-files.ts";

/** Each `derny` line of a code block, and each span of code that gives a command an argument, in order. */
export function commandsIn(...pages) {
  const text = pages.map((page) => readFileSync(page, "utf8")).join("\n");
  const code = text.matchAll(/^```.*\n([\s\S]*?)^```$|`([^`]+)`/gm);
  const lines = [...code].flatMap(([, block, span]) =>
    block === undefined
      ? [span.replace(/\s+/g, " ")].filter((line) => /derny \S+ \S/.test(line))
      : block.replaceAll("\\\n", " ").split("\n"),
  );
  return [...new Set(lines.map((line) => line.trim()).filter((line) => /^(npx )?derny /.test(line)))];
}

/** Ten minutes at 9 m/s over rolling ground, with the power that takes. It serves as a course and as a recording. */
const RIDE = Array.from({ length: 600 }, (_, seconds) => {
  const [speed, mass, cda, crr] = [9, 74, 0.3, 0.004];
  const metres = speed * seconds;
  const grade = 0.02 * Math.cos(metres / 300);
  return {
    seconds,
    time: new Date(Date.UTC(2025, 5, 1, 9, 0, seconds)).toISOString(),
    metres,
    lat: 45 + metres / DEGREE_M,
    lon: 7,
    height: 100 + 6 * Math.sin(metres / 300),
    watts: Math.round(speed * (0.6 * cda * speed ** 2 + mass * 9.81 * (crr + grade))),
  };
});

const WRITERS = {
  ".gpx": () => gpx(track(RIDE)),
  ".tcx": () => tcx(tcxTrack(RIDE)),
  ".fit": () => fitFile(RIDE.map((point) => fitRecord(point))),
};

/** Writes the ride as each device file that the command names, and into a folder that it calls `rides`. */
export function provideFiles(command, dir) {
  for (const word of command.split(" ")) {
    const path = join(dir, word.replace(/^rides\/?$/, "rides/*.fit").replace("*", "ride"));
    const write = WRITERS[extname(path)];
    if (!write || existsSync(path)) continue;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, write());
  }
}
