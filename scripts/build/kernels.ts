import { writeFileSync } from "node:fs";
import asc from "assemblyscript/asc";

const OPTIONS = ["-O3", "--enable", "simd", "--runtime", "stub", "--importMemory", "--use", "abort="];

const { error, stderr } = await asc.main(["agents/networks/assembly/kernels.ts", "-o", "kernels.wasm", ...OPTIONS], {
  writeFile(_name, bytes) {
    const source = `export const KERNELS = new Uint8Array([${bytes}]);\n`;
    writeFileSync("dist/agents/networks/kernels-binary.js", source);
  },
});
if (error) throw new Error(stderr.toString());
