/** One figure from the description of the original game, beside what the engine gives. */
export interface Figure {
  name: string;
  source: number;
  measured: number;
  unit: string;
  tolerance: number;
  agrees: boolean;
}

/**
 * `printed` is the figure as the source writes it. The tolerance defaults to half of its last digit.
 * Give a tolerance of 0 for a count.
 */
export function figure(name: string, printed: string, unit: string, measured: number, tolerance?: number): Figure {
  const source = Number(printed);
  const allowed = tolerance ?? Number(`5e-${(printed.split(".")[1] ?? "").length + 1}`);
  return { name, source, measured, unit, tolerance: allowed, agrees: Math.abs(measured - source) <= allowed };
}
