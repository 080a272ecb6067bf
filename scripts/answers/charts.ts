import type { TopLevelSpec } from "vega-lite";
import { svgOf } from "../../web/charts/svg.ts";
import { COLORS } from "../../web/theme.ts";
import type { Habits } from "./habits.ts";
import type { Contest } from "./measure.ts";

const WIDTH = 680;
const JUMP_BIN_M = 10;
const ROLES = ["leader", "follower"] as const;
const color = { field: "role", type: "nominal", scale: { domain: ROLES, range: [COLORS.you, COLORS.rival] } };

const quantity = (field: string, rest: object = {}) => ({ field, type: "quantitative", ...rest });

/** The race runs from left to right, so the metres to go fall. */
const metresToGo = ({ leader }: Habits, title: string | null) =>
  quantity("metresToGo", { title, scale: { domain: [leader.profile[0].metresToGo, 0] }, axis: { tickCount: 10 } });

/** Each rider's mean speed, lane and effort along the race, with their intervals as bands. */
export function raceChart(habits: Habits): Promise<string> {
  const panels = [
    { measure: "kmh", title: "Speed (km/h)", format: "d" },
    { measure: "lane", title: "Lane (m up the track)", format: ".1f" },
    { measure: "flatOut", title: "Share flat out", format: ".0%" },
  ] as const;
  const vconcat = panels.map(({ measure, title, format }, row) => {
    const yAxis = { title, scale: { zero: measure !== "kmh" }, axis: { format, minExtent: 44, tickCount: 4 } };
    const values = ROLES.flatMap((role) =>
      habits[role].profile.map((point) => ({ role, metresToGo: point.metresToGo, ...point[measure] })),
    );
    return {
      width: WIDTH,
      height: 130,
      data: { values },
      encoding: { x: metresToGo(habits, row === panels.length - 1 ? "Metres to go" : null), color },
      layer: [
        { mark: { type: "area", fillOpacity: 0.2 }, encoding: { y: quantity("low", yAxis), y2: { field: "high" } } },
        { mark: "line", encoding: { y: quantity("value", yAxis) } },
      ],
    };
  });
  return svgOf({ vconcat } as TopLevelSpec);
}

/** A histogram of the jumps for each rider. */
export function jumpChart(habits: Habits): Promise<string> {
  const raceM = habits.leader.profile[0].metresToGo;
  const vconcat = ROLES.map((role, row) => ({
    width: WIDTH,
    height: 90,
    // The follower starts behind the line, so its jump can be a little more than a race away.
    data: { values: habits[role].jumpsM.map((metres) => ({ role, metresToGo: Math.min(metres, raceM) })) },
    mark: { type: "bar", binSpacing: 0 },
    encoding: {
      x: {
        ...metresToGo(habits, row === ROLES.length - 1 ? "Metres to go at the jump" : null),
        bin: { step: JUMP_BIN_M, extent: [0, raceM] },
        axis: { values: Array.from({ length: 11 }, (_, tenth) => (tenth * raceM) / 10) },
      },
      y: { aggregate: "count", title: "Races", axis: { minExtent: 44, tickMinStep: 1 } },
      color,
    },
  }));
  return svgOf({ vconcat, resolve: { scale: { y: "shared" } } } as TopLevelSpec);
}

/** Each rider's margin and share of wins against the champion, with a line where the two would be equal. */
export function contestChart(contests: readonly (readonly [name: string, contest: Contest])[]): Promise<string> {
  const panels = [
    { measure: "margin", title: "Margin over the champion (s)", even: 0, format: "~f", scale: {} },
    { measure: "wins", title: "Share of wins", even: 0.5, format: ".0%", scale: { domain: [0, 1] } },
  ] as const;
  const hconcat = panels.map(({ measure, title, even, format, scale }, column) => {
    const axis = column === 0 ? { labelLimit: 260, ticks: false, labelPadding: 8 } : { labels: false, ticks: false };
    const y = { field: "name", type: "nominal", sort: null, title: null, axis: { ...axis, grid: true } };
    const xAxis = { title, scale, axis: { format, tickCount: 5 } };
    return {
      width: 270,
      height: { step: 28 },
      data: { values: contests.map(([name, contest]) => ({ name, ...contest[measure] })) },
      layer: [
        { mark: { type: "rule", color: COLORS.muted, strokeDash: [4, 3] }, encoding: { x: { datum: even } } },
        {
          mark: { type: "rule", color: COLORS.rival, strokeWidth: 2 },
          encoding: { y, x: quantity("low", xAxis), x2: { field: "high" } },
        },
        {
          mark: { type: "circle", color: COLORS.rival, size: 50, opacity: 1 },
          encoding: { y, x: quantity("value", xAxis) },
        },
      ],
    };
  });
  return svgOf({ hconcat } as TopLevelSpec);
}
