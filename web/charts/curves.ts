import type { RunRecord } from "../../experiments/store/records.ts";
import type { Html } from "../html.ts";
import { lineChart, type Panel, type Series } from "./lines.ts";

const KNOWN_METRICS: Record<string, Pick<Panel, "title" | "better">> = {
  validation: { title: "Validation score", better: "higher" },
  modelTime: { title: "Best model time (s)", better: "lower" },
  cost: { title: "Training cost", better: "lower" },
  trainingScore: { title: "Median training score", better: "higher" },
  exploitability: { title: "Last response's margin (s)" },
  valueLoss: { title: "Value loss" },
  entropy: { title: "Entropy" },
  clipped: { title: "Share of samples clipped" },
  sigma: { title: "Step size σ" },
};

/** A panel for each metric that was logged more than once, with validation first. If none was, the first is shown. */
export function metricPanels(metrics: readonly string[], seriesOf: (metric: string) => Series[]) {
  const panels = metrics
    .toSorted((a, b) => Number(b === "validation") - Number(a === "validation"))
    .map((metric): Panel & { metric: string } => {
      const series = seriesOf(metric).filter(({ x }) => x.length > 0);
      return { ...{ title: metric }, ...KNOWN_METRICS[metric], metric, series, height: 170 };
    });
  const curves = panels.filter(({ series }) => series.some(({ x }) => x.length > 1));
  return curves.length > 0 ? curves : panels.slice(0, 1);
}

/** `names` fixes the order of the colours. */
export const metricCharts = (
  metrics: readonly string[],
  seriesOf: (metric: string) => Series[],
  names?: string[],
): Promise<Html> => lineChart("Steps of the budget", metricPanels(metrics, seriesOf), names);

/** A panel for each metric, and a line for each trial. The seeds of one point of the grid share a colour. */
export function learningCurves({ metrics, result }: RunRecord, only?: readonly string[]): Promise<Html> {
  const logged = [...new Set(metrics.flatMap(Object.keys))].filter((key) => key !== "trial" && key !== "steps");
  const hasGrid = result.trials.some(({ variant }) => Object.keys(variant).length > 0);
  const rowsOf = result.trials.map((): typeof metrics => []);
  for (const row of metrics) rowsOf[row.trial].push(row);
  return metricCharts(only ?? logged, (metric) =>
    result.trials.map(({ name }, trial) => {
      const rows = rowsOf[trial].filter((row) => typeof row[metric] === "number");
      return {
        name: hasGrid ? name.replace(/ seed=\d+$/, "") : name,
        x: rows.map(({ steps }) => steps),
        y: rows.map((row) => row[metric] as number),
      };
    }),
  );
}
