import { once } from "node:events";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { Worker } from "bullmq";
import { test } from "vitest";
import { run } from "../../dist/index.js";
import { decodeCheckpoint, encodeCheckpoint } from "../../experiments/store/checkpoint.ts";
import { VERSION } from "../../experiments/store/version.ts";
import { scratchFolder } from "../support/cli.ts";
import { cluster, digestOf, freePort, start, startDerny, until } from "./support.ts";

const path = scratchFolder();
const small = {
  name: "small",
  environment: { id: "Pacing-v1", course: "flat-4km" },
  agent: { type: "cma-es" },
  budget: { steps: 50 },
};
const smallSpec = path("small.json", small);
const attempt = (spec, options) => run(spec, { baseDir: path(), ...options }).catch((error) => error);

test.concurrent("a sweep over a course file waits for workers, and shows and stores no password", async (context) => {
  const { expect } = context;
  const dir = path("sweep");
  const { url, redis, worker } = await cluster(context, dir, { password: "s3cret/p@ss" });
  const course = path("hill.csv", "distance,elevation\n0,0\n1000,20\n2000,60\n3000,40\n");
  const environment = { id: "Pacing-v1", course };
  const sweep = { ...small, environment, seeds: [0, 1], grid: { "agent.sigma": [0.5, 1] } };
  const local = await run(sweep, { out: path("sweep-local"), workers: 1 });
  const args = ["run", path("sweep.json", sweep), "--out", `${dir}/run`, "--json"];
  const submitter = startDerny(context, args, { DERNY_QUEUE: url });
  await submitter.says(/no worker is connected to redis:\/\/127/);
  rmSync(course);
  await redis.config("SET", "rdbcompression", "no");
  await redis.save();
  const workers = [worker(), worker()];
  expect(await digestOf(submitter)).toBe(local.digest);
  const files = readdirSync(dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map(({ parentPath, name }) => readFileSync(`${parentPath}/${name}`, "latin1"));
  expect(stored.join()).toContain("derny-checkpoint");
  expect(JSON.stringify([stored, submitter.output, workers.map(({ output }) => output)])).not.toContain("s3cret");
});

test.concurrent("code travels as a hash, and runs only from the worker's folder", async (context) => {
  const { expect } = context;
  const { url, worker, queue } = await cluster(context, path("code"));
  const policy = "() => ({ gas: true, ease: false, lane: 0 })";
  const rival = path("rival.mjs", `export const POLICIES = { eager: ${policy} };`);
  const spec = {
    name: "duel",
    environment: { id: "Sprint-v1", rivals: [{ rival: "rival.mjs" }] },
    agent: { type: "cma-es", policy: "network", hidden: [2], episodes: 1, populationSize: 4 },
    budget: { steps: 8 },
    evaluation: { validationEpisodes: 2, testEpisodes: 2 },
  };
  const submit = () => attempt(spec, { queue: url, out: path("duel") });
  const first = submit();
  const job = await until(async () => (await queue.getWaiting())[0]);
  for (const secret of [path(), policy]) expect(job.data.body).not.toContain(secret);
  const bare = worker();
  expect((await first).message).toMatch(/^trial "duel": on .*needs rival\.mjs with the hash \w{64}.*without --code/);
  await bare.stop("SIGINT");

  mkdirSync(path("allowed/nested"), { recursive: true });
  path("allowed/rival.mjs", "export const POLICIES = {};");
  worker("--code", path("allowed"));
  expect(await submit()).toMatchObject({ name: "InputError", message: expect.stringMatching(/has no such file/) });
  copyFileSync(rival, path("allowed/nested/renamed.mjs"));
  const local = await run(spec, { baseDir: path(), out: path("duel-local"), workers: 1 });
  expect((await submit()).digest).toBe(local.digest);
});

test.concurrent("one worker serves two versions of a plug-in, and outlives a trial's thread", async (context) => {
  const { expect } = context;
  const { worker, submit } = await cluster(context, path("versions"));
  mkdirSync(path("plugins"));
  const toy = readFileSync("tests/fixtures/toy-plugin.mjs", "utf8");
  const specOf = (name, source, agent) =>
    path(`${name}.json`, {
      name,
      plugins: [path(`plugins/${name}.mjs`, source)],
      environment: { id: "Choice-v0" },
      agent: { type: "counter", ...agent },
      budget: { steps: 5 },
      seeds: [1],
    });
  const scoreOf = async ({ ended }) => JSON.parse((await ended).stdout).trials[0].test.score;
  const fused = specOf("old", toy, { fuse: path("fuse", "") });
  worker("--code", path("plugins"));
  const crash = { status: 1, stderr: expect.stringContaining("thread failed: worker exited with code: 1") };
  expect(await submit(fused).ended).toMatchObject(crash);
  expect(await scoreOf(submit(fused))).toBe(3);
  expect(await scoreOf(submit(specOf("new", toy.replace("action * prize", "7")), "new"))).toBe(7);
});

const withBody = (change) => (data) => {
  const body = decodeCheckpoint(data.body);
  change(body);
  return { ...data, body: encodeCheckpoint(body) };
};
const BAD_JOBS = [
  [(data) => ({ ...data, derny: "0.0.1" }), `the job is from derny 0.0.1, but this worker has derny ${VERSION}`],
  [(data) => ({ ...data, version: 2 }), "this job has format version 2"],
  [({ body: _, ...data }) => data, "malformed job: body is missing"],
  [(data) => ({ ...data, body: data.body.slice(0, -1) }), "does not match its checksum"],
  [withBody(({ trial }) => Object.assign(trial, { code: {} })), "body.trial.code is not a known key"],
  [withBody(({ trial }) => Object.assign(trial.spec.agent, { sigma: "big" })), "agent.sigma must be a number"],
];

test.concurrent("a bad job fails at the submitter, with its cause", async (context) => {
  const { url, worker, queue } = await cluster(context, path("bad-jobs"));
  worker();
  for (const [spoil, cause] of BAD_JOBS) {
    await queue.pause();
    const failure = attempt(small, { queue: url, out: path("bad-jobs/run") });
    const job = await until(async () => (await queue.getWaiting())[0]);
    await job.updateData(spoil(job.data));
    await queue.resume();
    context
      .expect(await failure)
      .toMatchObject({ name: "InputError", message: context.expect.stringContaining(cause) });
  }
});

test.concurrent("a bad result or an old failure does not outlast its cause", async (context) => {
  const { expect } = context;
  const { url, redis, worker, queue } = await cluster(context, path("bad-results"));
  const submit = (signal) => attempt(small, { queue: url, out: path("bad-results/run"), signal });
  const answers = [
    { version: 1, derny: "0.0.1", body: "" },
    { version: 1, derny: VERSION, body: encodeCheckpoint({}) },
  ];
  const stop = new AbortController();
  let stopped = null;
  async function answer() {
    if (answers.length > 0) return answers.shift();
    stop.abort();
    await stopped;
    throw new Error("a fault that nobody heard of");
  }
  const faulty = new Worker("trials", answer, { connection: redis, prefix: "derny" });
  expect((await submit()).message).toContain("the result is from derny 0.0.1");
  expect((await submit()).message).toContain("malformed result: body.result is missing");
  stopped = submit(stop.signal);
  await until(() => queue.getFailedCount());
  await faulty.close();
  worker();
  expect((await submit()).result.trials).toHaveLength(1);
});

test.concurrent("a Redis that cannot be used is an error that names it, but not its password", async (context) => {
  const { expect } = context;
  const { port } = await cluster(context, path("refusing"), { password: "s3cret" });
  const silent = createServer((socket) => socket.on("error", () => {})).listen(0, "127.0.0.1");
  await once(silent, "listening");
  context.onTestFinished(() => silent.close());
  const closed = `redis://:s3cret@127.0.0.1:${await freePort()}`;
  const cases = [
    [
      ["run", smallSpec, "--out", path("unreached"), "--queue", closed],
      /cannot use Redis at redis:\/\/127.*ECONNREFUSED/,
    ],
    [["worker", "--queue", closed], /ECONNREFUSED/],
    [["worker", "--queue", `redis://:s3cret@127.0.0.1:${silent.address().port}`], /no answer in 5 s/],
    [["worker", "--queue", `redis://:s3cret2@127.0.0.1:${port}`], /WRONGPASS/],
    [["worker", "--queue", `redis://127.0.0.1:${port}`], /NOAUTH/],
    [["worker", "--queue", `redis://:s3cret@127.0.0.1:${port}/99`], /DB index is out of range/],
    [["worker", "--queue", `redis://:s3cret#@127.0.0.1:${port}`], /percent-encoded/],
    [["worker", closed], /Unknown (argument|command)/],
    [["worker"], /name a queue/],
    [["worker", "--queue", closed, "--code", path("absent")], /cannot read the folder .*absent/],
  ];
  for (const [args, cause] of cases) {
    const { status, stderr } = await startDerny(context, args).ended;
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringMatching(cause) });
    expect(stderr).toMatch(/^derny: .*\n$/);
    expect(stderr).not.toContain("s3cret");
  }
});

test.concurrent("without the optional packages, only a queue fails, and says what to install", async (context) => {
  path(
    "hooks.mjs",
    "export const resolve = (name, context, next) => next(/^(bullmq|ioredis)$/.test(name) ? 'absent' : name, context);",
  );
  const hide = path("hide.mjs", 'import { register } from "node:module"; register("./hooks.mjs", import.meta.url);');
  const args = ["--import", hide, "dist/scripts/derny.js", "run", smallSpec, "--out", path("no-peers")];
  const derny = (...flags) => start(context, process.execPath, [...args, ...flags]).ended;
  const { status, stderr } = await derny("--queue", `redis://127.0.0.1:${await freePort()}`);
  context.expect([status, stderr]).toEqual([2, context.expect.stringContaining("npm install bullmq@6 ioredis@6")]);
  context.expect((await derny()).status).toBe(0);
});
