/**
 * Lets races run an exported sprint network on the fast evaluator. The source is the policy, so the evaluator stands in
 * only where writing the network out again gives that source to the letter.
 */
import { discrete } from "../../env/core/spaces.ts";
import type { Rules } from "../../env/sprint/constants.ts";
import { KEYS } from "../../env/sprint/input.ts";
import { OBSERVATION_SPACES } from "../../env/sprint/observation.ts";
import { type RowPolicy, setRowPolicy } from "../../env/sprint/row-policy.ts";
import type { SprintPolicy } from "../../env/sprint/view.ts";
import { createEvaluator } from "../export/evaluator.ts";
import { networkIn, type StoredNetwork, storedNetworkSource } from "../export/network.ts";
import { compileSample, storedSamplingSource } from "../export/sampling.ts";
import { compilePolicy, type Policy, type PolicySource, policiesModule } from "../export/source.ts";
import { argMax } from "../networks/layers.ts";
import { samplingControls, sprintControls } from "./controls.ts";

interface Export {
  network: StoredNetwork;
  ticksPerDecision: number;
  /** It samples its action, and does not take the best. */
  samples: boolean;
  /** What derny would write for this network. */
  source: PolicySource;
}

/** How often an exported network decides, as its source says. */
export const ticksPerDecisionOf = (policy: Policy): number | undefined =>
  Number(/race\.tick % ([1-9]\d*) /.exec(String(policy))?.[1]) || undefined;

/** Whether a network leads from observations that these rules have to the keys. */
export const isSprintNetwork = ({ observations, centre, spread, sizes }: StoredNetwork, rules: Rules): boolean =>
  observations.every((name) => OBSERVATION_SPACES[rules].names.includes(name)) &&
  [observations, centre, spread].every(({ length }) => length === sizes[0]) &&
  sizes.at(-1) === KEYS.length;

/** What a policy says that it is. Undefined if that is no sprint network. */
function claimOf(policy: Policy): Export | undefined {
  if (typeof policy !== "function") return undefined;
  const ticksPerDecision = ticksPerDecisionOf(policy);
  const id = policy.about?.environment;
  const network = networkIn(policy.parameters);
  if (!ticksPerDecision || !network || !isSprintNetwork(network, "fair") || typeof id !== "string") return undefined;
  const environment = { id, options: { ticksPerDecision } };
  const samples = String(policy).includes("race.coin");
  const source = samples
    ? storedSamplingSource(network, samplingControls(environment), id, policy.about?.champion === true)
    : storedNetworkSource(network, discrete(KEYS.length), sprintControls(environment), id);
  return { network, ticksPerDecision, samples, source };
}

function rowPolicyFor({ network, ticksPerDecision, samples }: Export): RowPolicy {
  const sample = samples ? compileSample() : undefined;
  const evaluate = createEvaluator(network);
  const columns = Int32Array.from(network.observations, (name) => OBSERVATION_SPACES.fair.names.indexOf(name));
  const observation = new Float64Array(columns.length);
  return {
    ticksPerDecision,
    width: Math.max(...columns) + 1,
    decide(row, coin, tick) {
      for (let i = 0; i < columns.length; i++) observation[i] = row[columns[i]];
      const outputs = evaluate(observation);
      return KEYS[sample ? sample(outputs, coin, tick) : argMax(outputs)];
    },
  };
}

/** `compilePolicy`, after which races run derny's own sprint networks faster. Any other source is only compiled. */
export function compileWithStandIn<View = never, Input = unknown>(source: PolicySource): Policy<View, Input> {
  const policy = compilePolicy<View, Input>(source);
  const claim = claimOf(policy as Policy);
  if (claim?.source === source) setRowPolicy(policy as unknown as SprintPolicy, rowPolicyFor(claim));
  return policy;
}

/** Gives stand-ins to the policies that `text` exported, if it is a `policies.mjs` of nothing but such networks. */
export function addStandIns(policies: Record<string, Policy>, text: string): void {
  const entries = Object.entries(policies).flatMap(([name, policy]) => {
    const claim = claimOf(policy);
    return claim ? [{ name, policy, ...claim }] : [];
  });
  if (policiesModule(entries) !== text) return;
  for (const entry of entries) setRowPolicy(entry.policy as SprintPolicy, rowPolicyFor(entry));
}
