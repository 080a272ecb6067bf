/** A network as a policy that samples its action. It is still a pure function: its draws come from its coin. */
import { FORWARD_SOURCE, type StoredNetwork } from "./network.ts";
import { literal, type PolicyAbout, type PolicySource } from "./source.ts";

/** Stored runs hold this text, so it must not change. */
const SAMPLE = `function sample(logits, coin, step) {
  // A hash of the coin and the step, as a number from 0 to 1.
  let hash = Math.floor(coin * 0x100000000) ^ Math.imul(step + 1, 0x9e3779b1);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  const draw = ((hash ^ (hash >>> 16)) >>> 0) / 0x100000000;
  // A softmax, written over the logits. exp(x) is taken as (1 + x/4096) to the 4096th, which every runtime rounds alike.
  let highest = -Infinity;
  for (let i = 0; i < logits.length; i++) highest = Math.max(highest, logits[i]);
  let total = 0;
  for (let i = 0; i < logits.length; i++) {
    let weight = Math.max(1 + (logits[i] - highest) / 4096, 0);
    for (let squarings = 0; squarings < 12; squarings++) weight *= weight;
    logits[i] = total += weight;
  }
  let action = 0;
  while (action < logits.length - 1 && logits[action] <= draw * total) action++;
  return action;
}`;

/** The same text as a function. It overwrites the logits. */
export const compileSample = (): ((logits: Float64Array, coin: number, step: number) => number) =>
  new Function(`return ${SAMPLE}`)();

/** `controls` is the source that declares `policy`, given `decide(observation, coin, step)`. */
export function storedSamplingSource(
  network: StoredNetwork,
  controls: PolicySource,
  environment: string,
  isChampion: boolean,
): PolicySource {
  const about: PolicyAbout = { environment, ...(isChampion && { champion: true }) };
  return `const network = ${literal(network)};
${FORWARD_SOURCE}
${SAMPLE}
const decide = (observation, coin, step) => sample(outputsFor(observation), coin, step);
${controls}
policy.about = ${literal(about)};
policy.parameters = { network };`;
}
