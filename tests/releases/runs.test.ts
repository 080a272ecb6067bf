import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { describe, test } from "vitest";
import { decodeCheckpoint, encodeCheckpoint } from "../../experiments/store/checkpoint.ts";
import { projectOf, RELEASES, readJson } from "./support.ts";

/** Time stays outside the digest, and a trial that began again would lose it. So it shows that a checkpoint was used. */
const MARK_SECONDS = 1e6;

function markCheckpoints(dir) {
  const stored = readdirSync(dir).filter((name) => /\.(checkpoint|outcome)$/.test(name));
  for (const name of stored) {
    const state = decodeCheckpoint(readFileSync(`${dir}/${name}`, "utf8"));
    writeFileSync(`${dir}/${name}`, encodeCheckpoint({ ...state, seconds: MARK_SECONDS }));
  }
  return stored.length;
}

describe.each(RELEASES)("the runs of $version", (release) => {
  const uncorrected = release.json("runs.json").filter(({ correction }) => !correction);

  describe.concurrent.each(uncorrected)("$name", ({ name, args, folder, digest }) => {
    test("reproduces to the byte", async ({ expect }) => {
      const outcome = await projectOf(release).json("reproduce", release.fixture("finished", name), "--workers", 1);
      expect(outcome).toMatchObject({ identical: true, compared: "run", derny: release.version, difference: null });
    });

    test("resumes by the same command, to the same digest", async ({ expect }) => {
      const project = projectOf(release);
      project.copy(`interrupted/${name}`, `runs/${folder}`);
      const marked = markCheckpoints(project.path("runs", folder, "unfinished"));
      expect(marked).toBeGreaterThan(0);
      expect(await project.json(...args)).toMatchObject({ dir: `runs/${folder}`, digest });
      const { seconds } = readJson(project.path("runs", folder, "run.json"));
      expect(seconds.filter((spent) => spent >= MARK_SECONDS)).toHaveLength(marked);
    });
  });
});
