/**
 * Bundles each of the slowest libraries to load into dist/vendor, and points the compiled code at those bundles.
 * Node takes about a millisecond for each file of a library, and does so again in every thread.
 *
 * derny's own modules are not bundled, so a plug-in that imports "derny" shares them with the command that runs it.
 */
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import { build, type Plugin } from "esbuild";

const LIBRARIES = ["devalue", "fit-file-parser/encoder", "ml-matrix", "vega", "vega-lite", "yargs", "zod"];
const FOLDER = "dist/vendor";

/**
 * yargs measures text with string-width, whose Unicode tables take longer to set up than Node takes to start. Plain
 * ASCII is as wide as it is long, so that package now starts only for other text.
 */
const lazyStringWidth: Plugin = {
  name: "lazy-string-width",
  setup(bundler) {
    bundler.onResolve({ filter: /^string-width$/, namespace: "file" }, ({ resolveDir }) => ({
      path: relative(".", resolveDir),
      namespace: "lazy",
    }));
    bundler.onLoad({ filter: /^/, namespace: "lazy" }, ({ path }) => ({
      contents: `export default (text, options) =>
        typeof text === "string" && /^[ -~]*$/.test(text) ? text.length : require("string-width").default(text, options);`,
      resolveDir: resolve(path),
    }));
  },
};

rmSync(FOLDER, { recursive: true, force: true });
const compiled = readdirSync("dist", { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".js"));

const { metafile } = await build({
  entryPoints: Object.fromEntries(LIBRARIES.map((name) => [name, name])),
  outdir: FOLDER,
  bundle: true,
  splitting: true,
  minifyWhitespace: true,
  format: "esm",
  platform: "node",
  target: "es2024",
  // Vega measures text with this package if it is installed.
  external: ["canvas"],
  // V8 builds the tables of a Unicode pattern as it reads the file. As `new RegExp`, the pattern waits until it is needed.
  supported: { "regexp-set-notation": false, "regexp-unicode-property-escapes": false },
  plugins: [lazyStringWidth],
  metafile: true,
});

const IMPORT = new RegExp(`(?<=^(?:import|export) .* from "|\\bimport\\(")(?:${LIBRARIES.join("|")})(?=")`, "gm");
for (const path of compiled.map((file) => join("dist", file))) {
  const source = readFileSync(path, "utf8");
  const folder = relative(dirname(path), FOLDER).replaceAll(sep, "/");
  const pointed = source.replace(IMPORT, (name) => `./${folder}/${name}.js`);
  if (pointed !== source) writeFileSync(path, pointed);
}

// The licences of the bundled packages must travel with their code.
const packages = new Set(
  Object.keys(metafile.inputs)
    .filter((file) => !file.startsWith("lazy:"))
    .map((file) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0]),
);
const notices = [...packages]
  .filter((folder) => folder !== undefined)
  .map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const files = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
    return [`${name} ${version} (${license})`, ...files.map((file) => readFileSync(join(folder, file), "utf8"))].join(
      "\n\n",
    );
  });
writeFileSync(join(FOLDER, "LICENSES.txt"), notices.join("\n\n"));
