import type { RunRecord } from "../../experiments/store/records.ts";
import type { Html } from "../html.ts";
import { lineChart, type Panel } from "./lines.ts";

const TITLES: Record<string, string> = {
  validation: "Validation score",
  modelTime: "Best model time (s)",
  cost: "Training cost",
  trainingScore: "Median training score",
  exploitability: "Last response's margin (s)",
  sigma: "Step size σ",
};

/** A panel for each metric, and a line for each trial. The seeds of one point of the grid share a colour. */
export function learningCurves({ metrics, result }: RunRecord, only?: readonly string[]): Promise<Html> {
  const keys = new Set(metrics.flatMap((row) => Object.keys(row)));
  const shown = only ?? ["validation", ...[...keys].filter((key) => !["trial", "steps", "validation"].includes(key))];
  const hasGrid = result.trials.some(({ variant }) => Object.keys(variant).length > 0);
  const rowsOf = result.trials.map((): typeof metrics => []);
  for (const row of metrics) rowsOf[row.trial].push(row);
  const panels = shown.map((key): Panel => {
    const series = result.trials.map(({ name }, trial) => {
      const rows = rowsOf[trial].filter((row) => typeof row[key] === "number");
      return {
        name: hasGrid ? name.replace(/ seed=\d+$/, "") : name,
        x: rows.map(({ steps }) => steps),
        y: rows.map((row) => row[key] as number),
      };
    });
    return { title: TITLES[key] ?? key, series: series.filter(({ x }) => x.length > 0), height: 170 };
  });
  const curves = panels.filter(({ series }) => series.some(({ x }) => x.length > 1));
  return lineChart("Steps of the budget", curves.length > 0 ? curves : panels.slice(0, 1));
}
