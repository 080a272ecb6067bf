/**
 * A network that derny exported spends most of a race in one loop. The boards load its file with that loop replaced by
 * one that holds eight sums in registers. Each sum takes the same terms in the same order, so the bits are the same.
 * Only the exact text of derny's own forward pass is replaced, with the arrays that it declares.
 */
import { readFileSync } from "node:fs";
import { FORWARD_SOURCE } from "../../../agents/export/network.ts";
import type { Policy } from "../../../agents/export/source.ts";
import { FORWARD_BODY } from "../../../agents/networks/forward.ts";
import { sha256 } from "../../store/files.ts";
import type { Source } from "./sources.ts";

const SUMS = [0, 1, 2, 3, 4, 5, 6, 7];
const eachSum = (line: (k: number) => string): string => SUMS.map(line).join(" ");

/** It first lists the inputs that the ReLU lets through, and where their rows of weights begin. */
const FAST_BODY = `for (let layer = 1, at = 0; layer < values.length; layer++) {
  const inputs = values[layer - 1];
  const outputs = values[layer];
  const width = outputs.length;
  let count = 0;
  for (let i = 0; i < inputs.length; i++, at += width) {
    liveInputs[count] = inputs[i];
    liveRows[count] = at;
    count += (layer === 1) | (inputs[i] > 0);
  }
  let j = 0;
  for (; j + ${SUMS.length} <= width; j += ${SUMS.length}) {
    ${eachSum((k) => `let sum${k} = weights[at + j + ${k}];`)}
    for (let i = 0; i < count; i++) {
      const input = liveInputs[i];
      const row = liveRows[i] + j;
      ${eachSum((k) => `sum${k} += input * weights[(row + ${k}) | 0];`)}
    }
    ${eachSum((k) => `outputs[j + ${k}] = sum${k};`)}
  }
  for (; j < width; j++) {
    let sum = weights[at + j];
    for (let i = 0; i < count; i++) sum += liveInputs[i] * weights[liveRows[i] + j];
    outputs[j] = sum;
  }
  at += width;
}
return values[values.length - 1];`;

/** The arrays are arguments, since V8 checks a closure's variables again at each use. */
const FAST_SOURCE = `const liveInputs = new Float64Array(Math.max(...network.sizes));
const liveRows = new Int32Array(liveInputs.length);
function fastForward(weights, values, liveInputs, liveRows) {
${FAST_BODY}
}
${FORWARD_SOURCE.replace(FORWARD_BODY, "return fastForward(weights, values, liveInputs, liveRows);")}`;

/** At any depth of indentation, since a league's members are nested. */
const OWN_FORWARD = new RegExp(FORWARD_SOURCE.replace(/[^\w\s]/g, "\\$&").replace(/\n */g, "\\n *"), "g");

export const withFastNetworks = (code: string): string => code.replace(OWN_FORWARD, FAST_SOURCE);

/** Undefined unless the file is a run's, holds such a network, imports nothing, and is still the one that was hashed. */
export async function loadWithFastNetworks({ path, hash, isRun }: Source): Promise<Record<string, Policy> | undefined> {
  if (!hash || !isRun) return undefined;
  const code = readFileSync(path, "utf8");
  const faster = withFastNetworks(code);
  if (faster === code || sha256(code) !== hash) return undefined;
  return (await import(`data:text/javascript;base64,${Buffer.from(faster).toString("base64")}`)).POLICIES;
}
