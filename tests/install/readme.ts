/** The README's commands, and the files that they expect a user to have. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Each `derny` line of a code block, and each span of code that gives a command an argument, in order. */
export function readmeCommands() {
  const code = readFileSync("README.md", "utf8").matchAll(/^```.*\n([\s\S]*?)^```$|`([^`]+)`/gm);
  const lines = [...code].flatMap(([, block, span]) =>
    block === undefined
      ? [span.replace(/\s+/g, " ")].filter((line) => /derny \S+ \S/.test(line))
      : block.replaceAll("\\\n", " ").split("\n"),
  );
  return [...new Set(lines.map((line) => line.trim()).filter((line) => /^(npx )?derny /.test(line)))];
}

/** A ride of 2.2 km up a steady hill, with times and power, so that it serves as a course and as a recording. */
function hillGpx() {
  const points = Array.from({ length: 400 }, (_, second) => {
    const time = new Date(Date.UTC(2024, 5, 1, 9, 0, second)).toISOString();
    const inner = `<ele>${100 + second / 5}</ele><time>${time}</time><extensions><power>205</power></extensions>`;
    return `<trkpt lat="${45 + second / 20_000}" lon="6">${inner}</trkpt>`;
  });
  return `<gpx><trk><trkseg>${points.join("")}</trkseg></trk></gpx>`;
}

/** Writes each GPX file that the command names. */
export function provideFiles(command, dir) {
  for (const name of command.match(/[\w*-]+\.gpx\b/g) ?? [])
    writeFileSync(join(dir, name.replace("*", "a")), hillGpx());
}
