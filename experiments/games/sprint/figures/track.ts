import { GRAVITY } from "../../../../env/core/math.ts";
import { CONSTANTS, DT, KMH } from "../../../../env/sprint/constants.ts";
import { steerTo } from "../../../../env/sprint/control.ts";
import { runSolo, type SoloOptions } from "../../../../env/sprint/solo.ts";
import { pathRatio, trackAt } from "../../../../env/sprint/track.ts";
import { type Figure, figure } from "./figure.ts";

const { lapLength, trackWidth, turnRadius } = CONSTANTS;
const APEX_M = (Math.PI * turnRadius) / 2;
const MID_STRAIGHT_M = APEX_M + lapLength / 4;
const CRUISE_SPEED = 46 * KMH;

/**
 * A lap from the line, making for `lane`. The rider steers the speed back to the cruise: with no key pressed, what
 * each descent adds would be kept, and paid for. The ledger runs to the end of a step, so it is cut at the line.
 */
function lap(u0: number, lane: number): { metres: number; work: number } {
  const plan: SoloOptions["plan"] = (rider) => ({
    gas: rider.speed < CRUISE_SPEED,
    ease: rider.speed > CRUISE_SPEED,
    lane: steerTo(rider, lane),
  });
  const { metresRidden, work, time, finishSpeed } = runSolo({ u0, v0: CRUISE_SPEED, distance: lapLength, plan });
  const metres = metresRidden - (Math.ceil(time / DT) * DT - time) * finishSpeed;
  return { metres, work: (work * metres) / metresRidden };
}

export function trackFigures(): Figure[] {
  const [low, high] = [MID_STRAIGHT_M, APEX_M].map((position) => trackWidth * trackAt(position).rise);
  const balustradeLap = lap(trackWidth, trackWidth).metres;
  return [
    figure("Length of a straight", "52.74", "m", lapLength / 2 - 2 * APEX_M),
    figure("Lap at the balustrade", "286.31", "m", balustradeLap, 0.05),
    figure("Balustrade lap, further by", "14.5", "%", 100 * (balustradeLap / lapLength - 1)),
    figure("Path ratio at the balustrade in a turn", "1.226", "", pathRatio(APEX_M, trackWidth), 0.001),
    figure("Balustrade height on a straight", "1.57", "m", low),
    figure("Balustrade height in a turn", "4.68", "m", high),
    figure("Climb into each turn at the balustrade", "3.1", "m", high - low),
    figure("Potential energy at the balustrade", "3.8", "kJ", (CONSTANTS.mass * GRAVITY * high) / 1000),
  ];
}

/** Flat out over the last 125 m, from a lane whose height is free. */
const dive = (u0: number) => runSolo({ p0: 375, u0, v0: 62 * KMH, distance: 125, plan: { gas: true, lane: -1 } });

export function bankingFigures(): Figure[] {
  const [low, top] = [dive(0), dive(trackWidth)];
  const lanes = Array.from({ length: 71 }, (_, i) => (trackWidth * i) / 70);
  const gains = lanes.map((lane) => low.time - dive(lane).time);
  const bestGain = Math.max(...gains);
  const level = lap(0, 0);
  const climb = lap(0, trackWidth / 3);
  return [
    figure("Flat out in the low lane: finish", "68.1", "km/h", low.finishSpeed / KMH, 0.2),
    figure("Dive from the balustrade: finish", "71.9", "km/h", top.finishSpeed / KMH, 0.2),
    figure("Dive from the balustrade: faster by", "3.8", "km/h", (top.finishSpeed - low.finishSpeed) / KMH),
    figure("Dive from the balustrade: later by", "0.154", "s", top.time - low.time, 0.015),
    // "A third" is rounded to a simple fraction: 0.04 is half the way to a quarter.
    figure("Best dive: share of the way up (a third)", "0.33", "", lanes[gains.indexOf(bestGain)] / trackWidth, 0.04),
    figure("Best dive: gain", "0.075", "s", bestGain, 0.015),
    figure("Climb to a third: extra ground", "10.6", "m", climb.metres - level.metres, 0.3),
    figure("Climb to a third: extra work at 46 km/h", "0.93", "kJ", (climb.work - level.work) / 1000),
  ];
}
