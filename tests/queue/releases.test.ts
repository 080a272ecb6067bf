import { expect, test } from "vitest";
import { PACKAGE, projectOf, RELEASES } from "../releases/support.ts";
import { cluster, start } from "./support.ts";

test.for(RELEASES)("the queue's commands of $version give that release's digest", async (release, context) => {
  const project = projectOf(release);
  const { url } = await cluster(context, project.path("redis"));
  const [worker, run] = release
    .json("programs/commands.json")
    .withRedis.map((line) => line.split(" ").map((word) => ({ QUEUE: url, ".": project.path() })[word] ?? word));
  start(context, process.execPath, [`${PACKAGE}/dist/scripts/derny.js`, ...worker]);
  const { digest } = release.json("runs.json").find(({ name }) => name === "plug-in");
  expect(await project.json(...run)).toMatchObject({ digest });
});
