/**
 * Bundles the pool's thread, which would otherwise spend most of its start on finding some 200 files. The bundle has
 * its own copy of every module, so the pool uses it only for trials without users' code, which may import "derny".
 */
import { readFileSync, rmSync } from "node:fs";
import { relative, sep } from "node:path";
import { build, type Plugin } from "esbuild";

const FOLDER = "dist/thread";

/** A module that finds files from its own address must keep the address that it has outside the bundle. */
const keepAddresses: Plugin = {
  name: "keep-addresses",
  setup(bundler) {
    bundler.onLoad({ filter: /\.js$/ }, ({ path }) => {
      const address = `new URL(${JSON.stringify(relative(FOLDER, path).replaceAll(sep, "/"))}, import.meta.url).href`;
      return { contents: readFileSync(path, "utf8").replaceAll("import.meta.url", address) };
    });
  },
};

rmSync(FOLDER, { recursive: true, force: true });
await build({
  entryPoints: ["dist/experiments/executors/pool-worker.js"],
  outdir: FOLDER,
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  packages: "external",
  plugins: [keepAddresses],
});
