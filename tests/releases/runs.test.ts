import { describe, test } from "vitest";
import { projectOf, RELEASES, resume } from "./support.ts";

describe.each(RELEASES)("the runs of $version", (release) => {
  describe.concurrent.each(release.json("runs.json"))("$name", (pinned) => {
    test("reproduces to the byte", async ({ expect }) => {
      const dir = release.fixture("finished", pinned.name);
      const outcome = await projectOf(release).json("reproduce", dir, "--workers", 1);
      expect(outcome).toMatchObject({ identical: true, compared: "run", derny: release.version, difference: null });
    });

    test("resumes by the same command, to the same digest", async ({ expect }) => {
      const { printed, stored, wentOn, warnings } = await resume(release, pinned);
      expect(printed).toMatchObject({ dir: `runs/${pinned.folder}`, digest: pinned.digest });
      expect(stored).not.toEqual([]);
      expect(wentOn).toEqual(stored);
      expect(warnings).not.toContain("corrected in");
    });
  });
});
