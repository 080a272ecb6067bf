import { resolve } from "node:path";
import { test } from "vitest";
import { run } from "../../dist/index.js";
import { bowlStudy } from "../studies/support.ts";
import { scratchFolder } from "../support/cli.ts";
import { cluster } from "./support.ts";

const path = scratchFolder();

test("a study on the queue has the digest and the metrics that it has here", async (context) => {
  const { expect } = context;
  const { url, worker } = await cluster(context, path("cluster"));
  worker("--code", resolve("tests/fixtures"));
  const spec = bowlStudy({ agent: { type: "bowl", cliff: 7 } }, { trials: 12, repeats: 1, seed: 2 });
  const attempt = async (options) => {
    const rows = {};
    const onProgress = ({ trial, metrics }) => {
      rows[trial] = [...(rows[trial] ?? []), ...metrics];
    };
    return { rows, ...(await run(spec, { onProgress, ...options })) };
  };
  const here = await attempt({ out: path("here"), workers: 1 });
  const queued = await attempt({ out: path("queued"), queue: url });
  expect(queued.digest).toBe(here.digest);
  expect(queued.rows).toEqual(here.rows);
  expect(new Set(here.result.study.trials.map(({ ending }) => ending)).size).toBe(3);
});
