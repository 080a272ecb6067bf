/** Servers as they are set up in earnest: with users, a memory limit and TLS. */
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:tls";
import { beforeAll, test } from "vitest";
import { dernyJson, execute, scratchFolder } from "../support/cli.ts";
import { cluster, digestOf, freePort, start, startDerny, until } from "./support.ts";

const path = scratchFolder();
const small = {
  name: "small",
  environment: { id: "Pacing-v1", course: "flat-4km" },
  agent: { type: "cma-es" },
  budget: { steps: 50 },
};
const spec = path("small.json", small);
const [certificate, key] = [path("localhost.crt"), path("localhost.key")];
let digest = "";

beforeAll(async () => {
  ({ digest } = await dernyJson("run", spec, "--out", path("local"), "--workers", 1));
  const request = "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=localhost -addext subjectAltName=DNS:localhost";
  await execute("openssl", [...request.split(" "), "-keyout", key, "-out", certificate]);
});

test.concurrent.for([
  ["without INFO", ["~*", "+@all", "-info"]],
  ["with the wrong keys", ["~other:*", "+@all"]],
])("a user %s ends both commands with the cause", async ([name, rights], context) => {
  const { redis, port } = await cluster(context, path(name));
  await redis.acl("SETUSER", "limited", "on", ">s3cret", "&*", ...rights);
  const url = `redis://limited:s3cret@127.0.0.1:${port}`;
  for (const command of [["worker"], ["run", spec, "--out", path(`${name}/run`)]]) {
    const { status, stderr } = await startDerny(context, [...command, "--queue", url]).ended;
    context.expect(stderr).toMatch(/derny: cannot use Redis at redis:\/\/127.*NOPERM/);
    context.expect(stderr.split("\n").length).toBeLessThan(8);
    context.expect(status).toBe(2);
  }
});

test.concurrent("the manual's user has rights enough", async (context) => {
  const { redis, port } = await cluster(context, path("manual"));
  await redis.acl(
    ...readFileSync("docs/experiments.md", "utf8")
      .match(/^ACL (.*)$/m)[1]
      .split(" "),
  );
  const queue = ["--queue", `redis://derny:password@127.0.0.1:${port}`];
  startDerny(context, ["worker", ...queue, "--workers", 1]);
  const run = startDerny(context, ["run", spec, ...queue, "--out", path("manual/run"), "--json"]);
  context.expect(await digestOf(run)).toBe(digest);
});

test.concurrent("a worker outlasts a Redis that refuses writes for a while, and warns of it sparingly", async (context) => {
  const { redis, worker, submit } = await cluster(context, path("refusing"));
  await redis.config("SET", "min-replicas-to-write", 1);
  const waiting = worker();
  await waiting.says(/NOREPLICAS/);
  const refusals = async () => Number(/NOREPLICAS:count=(\d+)/.exec(await redis.info("errorstats"))[1]);
  await until(async () => (await refusals()) >= 8);
  await redis.config("SET", "min-replicas-to-write", 0);
  context.expect(await digestOf(submit(spec))).toBe(digest);
  context.expect(await refusals()).toBeLessThan(1000);
  const { status, stderr } = await waiting.stop("SIGTERM");
  context.expect(stderr.match(/NOREPLICAS/g).length).toBeLessThan(8);
  context.expect(status).toBe(0);
});

test.concurrent("rediss:// runs a trial on a TLS Redis, and only if its certificate is trusted", async (context) => {
  const port = await freePort();
  const listening = ["--bind", "127.0.0.1", "--port", 0, "--tls-port", port, "--dir", path(), "--save", ""];
  const tls = ["--tls-cert-file", certificate, "--tls-key-file", key, "--tls-auth-clients", "no"];
  await start(context, "redis-server", [...listening, ...tls]).says(/Ready to accept connections/);
  const queue = ["--queue", `rediss://localhost:${port}`];
  const doubter = await startDerny(context, ["worker", ...queue]).ended;
  context
    .expect(doubter)
    .toMatchObject({ status: 2, stderr: context.expect.stringMatching(/self.signed certificate/) });
  const trust = { NODE_EXTRA_CA_CERTS: certificate };
  startDerny(context, ["worker", ...queue, "--workers", 1], trust);
  const run = startDerny(context, ["run", spec, ...queue, "--out", path("tls"), "--json"], trust);
  context.expect(await digestOf(run)).toBe(digest);
});

test.concurrent.for([
  ["localhost", "localhost"],
  ["127.0.0.1", undefined],
])("rediss://%s sends the server name %s", async ([host, expected], context) => {
  const names = [];
  function SNICallback(name, done) {
    names.push(name);
    done(null);
  }
  const server = createServer({ cert: readFileSync(certificate), key: readFileSync(key), SNICallback });
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.onTestFinished(() => void server.close());
  const { stderr } = await startDerny(context, ["worker", "--queue", `rediss://${host}:${server.address().port}`])
    .ended;
  context.expect(stderr).toMatch(/self.signed certificate/);
  context.expect(names[0]).toBe(expected);
});

test.concurrent("the jobs of a sweep share one copy of a long course", async (context) => {
  const { expect } = context;
  const { redis, queue, worker, submit } = await cluster(context, path("long"));
  const rows = Array.from({ length: 1000 }, (_, i) => `${10 * i},${100 + 10 * Math.sin(i / 50)}`);
  const environment = { id: "Pacing-v1", course: path("long.csv", `distance,elevation\n${rows.join("\n")}`) };
  const sweep = path("long.json", { ...small, environment, seeds: [0, 1, 2] });
  const run = submit(sweep);
  await until(async () => (await queue.getWaitingCount()) === 3);
  const parts = await redis.keys("derny:part:*");
  expect(parts).toHaveLength(1);
  expect(await redis.strlen(parts[0])).toBeGreaterThan(5000);
  for (const job of await queue.getWaiting()) expect(job.data.body.length).toBeLessThan(2000);
  worker();
  expect(await digestOf(run)).toBe((await dernyJson("run", sweep, "--out", path("long-local"), "--workers", 1)).digest);
});
