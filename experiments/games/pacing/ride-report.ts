import type { Convergence } from "../../../agents/optimal/solver.ts";
import type { Rider } from "../../../env/pacing/rider.ts";
import { briefingOf, type Findings } from "../../../planning/briefing.ts";
import { missingFigures, windProblem } from "../../../planning/given.ts";
import { type RideReport, withWhatIfs } from "../../../planning/what-if.ts";
import { bestTrial, type RunRecord, rideSettingOf, type TrialResult } from "../../store/records.ts";
import { type ResolvedSpec, type Spec, variantOf, withoutArm } from "../../store/spec.ts";

/** What the solver stored of its convergence. Other agents store none. */
export const convergenceIn = (spec: ResolvedSpec, { variant, details }: TrialResult): Convergence | undefined =>
  variantOf(spec, variant).agent.type === "optimal" ? (details as Convergence | undefined) : undefined;

/**
 * The report on a run's best plan, if the run is for one ride. It follows from the result, outside the digest.
 *
 * @param written The spec before its defaults were filled in, which shows what its author gave of the rider.
 * @param known What the run's files cannot show, such as the repairs to a course's file.
 */
export function rideReportOf({ spec, result }: RunRecord, written: Spec, known: Findings): RideReport | undefined {
  const best = bestTrial(result);
  if (best.test.kind !== "ride") return undefined;
  const { course, rider } = rideSettingOf(spec, best);
  const given = variantOf(written, withoutArm(best.variant)).environment.rider as Partial<Rider> | undefined;
  const findings = {
    ...known,
    guess: missingFigures(given) ?? windProblem(course, rider),
    convergence: convergenceIn(spec, best),
    presets: best.test.baselines,
  };
  return withWhatIfs(briefingOf({ course, rider, plan: best.test.plan }, findings));
}
