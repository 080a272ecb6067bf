import { writeFileSync } from "node:fs";
import asc from "assemblyscript/asc";

const OPTIONS = ["-O3", "--enable", "simd", "--runtime", "stub", "--importMemory", "--use", "abort="];

/** Each AssemblyScript file, and the module that embeds its binary. */
const MODULES = {
  "agents/networks/assembly/kernels.ts": "dist/agents/networks/kernels-binary.js",
  "agents/export/assembly/doubles.ts": "dist/agents/export/doubles-binary.js",
};

for (const [source, module] of Object.entries(MODULES)) {
  const { error, stderr } = await asc.main([source, "-o", "kernels.wasm", ...OPTIONS], {
    writeFile: (_name, bytes) => writeFileSync(module, `export const KERNELS = new Uint8Array([${bytes}]);\n`),
  });
  if (error) throw new Error(stderr.toString());
}
