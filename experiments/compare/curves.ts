import type { Estimate } from "../../env/core/statistics.ts";
import type { MetricsRow } from "../store/records.ts";
import type { Curve } from "./types.ts";

const MOST_POINTS = 101;

type Estimator = (values: readonly number[]) => Estimate;

/**
 * Seeds may log at different steps, or stop early. Each counts with the last value that it has logged, and the curve
 * starts once all have logged one, so that every point stands for the same seeds.
 */
function curveOf(logs: readonly { steps: number[]; values: number[] }[], estimate: Estimator): Curve {
  const start = Math.max(...logs.map(({ steps }) => steps[0]));
  const logged = [...new Set(logs.flatMap(({ steps }) => steps))].filter((step) => step >= start).sort((a, b) => a - b);
  const count = Math.min(logged.length, MOST_POINTS);
  const stride = (logged.length - 1) / Math.max(1, count - 1);
  const steps = Array.from({ length: count }, (_, i) => logged[Math.round(i * stride)]);
  const points = steps.map((step) =>
    estimate(logs.map((log) => log.values[log.steps.findLastIndex((at) => at <= step)])),
  );
  return {
    steps,
    value: points.map(({ value }) => value),
    low: points.map(({ low }) => low),
    high: points.map(({ high }) => high),
  };
}

/** A curve for each metric that all the seeds logged. `rowsBySeed` holds each seed's lines of `metrics.jsonl`. */
export function curvesOf(rowsBySeed: readonly MetricsRow[][], estimate: Estimator): Record<string, Curve> {
  const metrics = [...new Set(rowsBySeed[0].flatMap(Object.keys))].filter((key) => key !== "trial" && key !== "steps");
  return Object.fromEntries(
    metrics.flatMap((metric) => {
      const logs = rowsBySeed.map((rows) => {
        const kept = rows.filter((row) => Number.isFinite(row[metric]));
        return { steps: kept.map(({ steps }) => steps), values: kept.map((row) => row[metric] as number) };
      });
      return logs.every(({ steps }) => steps.length > 0) ? [[metric, curveOf(logs, estimate)]] : [];
    }),
  );
}
