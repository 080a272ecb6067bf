/** The commands on the published cards. boards.test.ts trains small runs to the end, and checks their digests. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { parseSpec } from "../../dist/experiments/store/spec.js";
import { scratchFolder } from "../support/cli.ts";
import { downloadCard, runBeside, shellArguments } from "./cards-support.ts";
import { clock, PUBLISHED } from "./sprint-support.ts";
import { downloadBy, expectInView, openSite, textOf } from "./support.ts";

const path = scratchFolder();
const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));
const runs = new Set(PUBLISHED.entries.flatMap(({ origin }) => (origin ? dirname(origin.file) : [])));

/** Training takes minutes, so it is stopped once it has stored its spec, which decides all the rest. */
async function specStartedBy(command, folder) {
  const child = spawn("sh", shellArguments(command), { cwd: folder, stdio: "ignore" });
  const exit = once(child, "exit");
  const stored = () => readdirSync(folder, { recursive: true }).find((name) => name.endsWith("/spec.json"));
  try {
    await expect.poll(stored, { message: command, timeout: 120_000 }).toBeDefined();
    return readJson(join(folder, stored()));
  } finally {
    child.kill("SIGKILL");
    await exit;
  }
}

/** In the page: each card's commands, and the address of each of its downloads by name. */
const cardsIn = () =>
  [...document.querySelectorAll(".run")].map((card) => ({
    id: card.id,
    text: card.textContent,
    commands: [...card.querySelectorAll(".command")].map(({ textContent }) => textContent),
    files: Object.fromEntries([...card.querySelectorAll("a[download]")].map(({ download, href }) => [download, href])),
  }));
const bytesAt = (href) =>
  href.startsWith("data:") ? Buffer.from(href.split(",")[1], "base64") : readFileSync(new URL(href));
/** A command's only file, and the policy that it names in it. */
const FILE = /([\w.-]+\.(?:json|mjs))(?:#(.*?)'|(?= |$))/;

test("each card's commands name its own run's files, and one of each kind runs beside them", async () => {
  const page = await openSite("index.html", { script: clock(500) });
  const cards = await page.evaluate(cardsIn);
  expect(cards).toHaveLength(runs.size);
  const kindsRun = new Set();
  for (const dir of runs) {
    const [{ digest }, spec] = ["run.json", "spec.json"].map((name) => readJson(join("results", dir, name)));
    const { id, commands, files } = cards.find(({ text }) => text.includes(digest));
    const policies = PUBLISHED.entries.flatMap(({ origin, policy }) =>
      dirname(origin?.file ?? "") === dir ? policy : [],
    );
    expect(commands.length, dir).toBeGreaterThan(1);
    for (const command of commands) {
      const [, name, policy] = FILE.exec(command);
      const isTraining = command.startsWith("derny run");
      const bytes = bytesAt(files[name]);
      if (policy) expect(policies).toContain(policy);
      if (isTraining) expect(JSON.parse(bytes)).toMatchObject(parseSpec(spec));
      const kind = `${command.split(" ")[1]} ${Object.keys(files).filter((file) => /\.mjs$/.test(file)).length}`;
      if (kindsRun.has(kind)) continue;
      kindsRun.add(kind);
      const folder = path(`${id} ${kind}`);
      await downloadCard(page, id, folder);
      if (isTraining) expect(await specStartedBy(command, folder)).toMatchObject(parseSpec(spec));
      else await runBeside(folder, command.replace("0..19", "0..1"));
    }
  }
});

test("an entry leads to its own plan or seed", async () => {
  const page = await openSite("index.html", { script: clock(500), hash: "board-Pacing-flat-4km", size: "phone" });
  const follow = (name) => page.locator(".board:visible").getByRole("link", { name, exact: true }).first().click();
  await follow("pacing-optimal course=flat-4km");
  await expectInView(page, ".riding:has(:target) .command");
  const { name, path } = await downloadBy(page, ".riding:has(:target) a");
  expect(readJson(path).course.name).toBe("flat-4km");
  expect(await textOf(page, ".riding:has(:target) .command")).toBe(`derny ride --plan ${name}`);
  await follow("sprint-fair-dqn seed=1");
  expect(await textOf(page, ".riding:has(:target) .command")).toContain("#sprint-fair-dqn seed=1'");
});
