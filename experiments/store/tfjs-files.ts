import { join } from "node:path";
import type { Policy } from "../../agents/export/source.ts";
import { tfjsModelOf, WEIGHTS_FILE } from "../../agents/export/tfjs-model.ts";
import { prettyJson, writeWhole } from "./files.ts";

/** Saves a network policy, a member of some `POLICIES`, as a TensorFlow.js layers model. Gives its model.json's path. */
export function saveTfjsModel(policy: Policy, dir: string): string {
  const { model, weights } = tfjsModelOf(policy);
  const path = join(dir, "model.json");
  writeWhole(join(dir, WEIGHTS_FILE), new Uint8Array(weights.buffer));
  writeWhole(path, prettyJson(model));
  return path;
}
