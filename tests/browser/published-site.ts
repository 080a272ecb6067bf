/** Builds the site from results/ once for all the browser tests, and serves it on this machine. */
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFile, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".mjs": "text/javascript" };

export async function setup({ provide }) {
  const scratch = mkdtempSync(join(tmpdir(), "derny-site-"));
  // DERNY_SITE names a site that is already built, which saves some seconds while a test is being written.
  const dir = process.env.DERNY_SITE ?? join(scratch, "site");
  if (!process.env.DERNY_SITE) {
    const command = ["dist/scripts/derny.js", "site", "--boards", "results/leaderboard.json", "--out", dir];
    execFileSync(process.execPath, command, { env: { ...process.env, DERNY_CACHE: join(scratch, "cache") } });
  }
  const server = createServer((request, response) => {
    const path = join(dir, new URL(request.url, "http://127.0.0.1").pathname);
    readFile(path, (error, bytes) => {
      response.writeHead(error ? 404 : 200, { "content-type": TYPES[extname(path)] ?? "text/plain" }).end(bytes);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  provide("site", { dir, origin: `http://127.0.0.1:${server.address().port}` });
  return () => {
    server.close();
    rmSync(scratch, { recursive: true, force: true });
  };
}
