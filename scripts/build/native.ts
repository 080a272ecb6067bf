/** Compiles the optional native kernels for this clone, or says why it cannot. It never fails the build. */
import { rmSync } from "node:fs";
import { BUILD_FOLDER, compileAddon } from "../../experiments/host/addon.ts";

rmSync(BUILD_FOLDER, { recursive: true, force: true });
const obstacle = compileAddon(BUILD_FOLDER);
if (obstacle) {
  console.error(`Training will use WebAssembly. The optional native kernels were not built, since ${obstacle}`);
}
