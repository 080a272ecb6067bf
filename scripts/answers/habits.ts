/** How a rider races against itself. */

import { sum } from "../../env/core/math.ts";
import { bootstrapMean, type Estimate, wilson } from "../../env/core/statistics.ts";
import { KMH } from "../../env/sprint/constants.ts";
import { marginOf, type Race } from "../../env/sprint/race.ts";
import { traceRace } from "../../env/sprint/telemetry.ts";
import type { SprintPolicy } from "../../env/sprint/view.ts";
import {
  BELL_M,
  jumpOf,
  kmhUpTo,
  RACE_M,
  rideOf,
  type Sample,
  sampleAt,
  tacticsOf,
} from "../../planning/sprint/tactics.ts";
import { METHOD } from "./method.ts";

export type Role = "leader" | "follower";

/** The riders are named for their places at the start. */
export interface Trace extends Record<Role, Sample[]> {
  /** Seconds by which the leader won. */
  margin: number;
}

/** Rides a new race in which `policy` starts in the lead. */
export function traceOf(race: Race, policy: SprintPolicy): Trace {
  const samples = traceRace(race, policy);
  return { leader: rideOf(race, samples, "you"), follower: rideOf(race, samples, "rival"), margin: marginOf(race) };
}

const PROFILE_STEP_M = 10;
/** Resampling fewer values than this gives an interval that is far too narrow. */
export const LEAST_RACES = 10;

const meanIfEnough = (values: readonly number[]): Estimate | null =>
  values.length < LEAST_RACES ? null : bootstrapMean(values);
const shareOf = (outcomes: readonly boolean[]): Estimate => wilson(outcomes.filter(Boolean).length, outcomes.length);
const shareIfEnough = (outcomes: readonly boolean[]): Estimate | null =>
  outcomes.length < LEAST_RACES ? null : shareOf(outcomes);

const hasWon = ({ margin }: Trace, role: Role): boolean => (role === "leader" ? margin > 0 : margin < 0);

/**
 * The share of wins in the half of the races with the highest lanes, less that in the half with the lowest. With equal
 * halves, that is the mean of ±2 (win − mean win), which can be resampled like any other mean.
 */
export function winsGainedByHeight(races: readonly { lane: number; won: boolean }[]): Estimate {
  const wins = [...races].sort((a, b) => a.lane - b.lane).map(({ won }) => Number(won));
  const half = Math.floor(wins.length / 2);
  const halves = [...wins.slice(0, half), ...wins.slice(-half)];
  const meanWin = sum(halves) / halves.length;
  return bootstrapMean(halves.map((win, i) => (i < half ? -2 : 2) * (win - meanWin)));
}

function profileOf(rides: readonly Sample[][]) {
  return Array.from({ length: RACE_M / PROFILE_STEP_M + 1 }, (_, step) => {
    const metresToGo = RACE_M - step * PROFILE_STEP_M;
    const samples = rides.map((ride) => sampleAt(ride, metresToGo));
    return {
      metresToGo,
      kmh: bootstrapMean(samples.map(({ speed }) => speed / KMH)),
      lane: bootstrapMean(samples.map(({ lane }) => lane)),
      flatOut: shareOf(samples.map(({ isFlatOut }) => isFlatOut)),
    };
  });
}

function roleHabits(traces: readonly Trace[], role: Role) {
  const rides = traces.map((trace) => trace[role]);
  const tactics = rides.map(tacticsOf);
  const jumpsM = tactics.flatMap(({ jumpM }) => jumpM ?? []);
  const lanes = tactics.map(({ highestLane }) => highestLane);
  return {
    /** The share of races in which the rider jumps at all. */
    jumps: wilson(jumpsM.length, rides.length),
    jumpsM,
    jumpM: meanIfEnough(jumpsM),
    highestLane: bootstrapMean(lanes),
    winsGainedByHeight: winsGainedByHeight(traces.map((trace, i) => ({ lane: lanes[i], won: hasWon(trace, role) }))),
    profile: profileOf(rides),
  };
}

function firstLapOf(trace: Trace) {
  const bell = sampleAt(trace.leader, BELL_M);
  const speeds = trace.leader.filter(({ time }) => time <= bell.time).map(({ speed }) => speed);
  const behind = trace.follower.find(({ time }) => time === bell.time);
  const isStillAhead = behind !== undefined && behind.distanceLeft > bell.distanceLeft;
  return {
    kmh: kmhUpTo(trace.leader, bell),
    lowestKmh: Math.min(...speeds) / KMH,
    isStillAhead,
    leaderWon: hasWon(trace, "leader"),
    frontWon: hasWon(trace, isStillAhead ? "leader" : "follower"),
  };
}

/** Who jumped first, unless both did so at once, and the leader's speed and follower's slipstream until then. */
function firstJumpOf(trace: Trace) {
  const [leaderTime, followerTime] = [trace.leader, trace.follower].map((ride) => jumpOf(ride)?.time ?? Infinity);
  const time = Math.min(leaderTime, followerTime);
  const role: Role | null = leaderTime === followerTime ? null : leaderTime < followerTime ? "leader" : "follower";
  const before = trace.follower.find((sample) => sample.time === time);
  const spared = sampleAt(trace.follower, 0).sparedEnergy;
  const leaderThen = trace.leader.find((sample) => sample.time === time);
  return {
    trace,
    role,
    kmh: leaderThen && time > 0 ? kmhUpTo(trace.leader, leaderThen) : null,
    sparedShare: before && spared > 0 ? before.sparedEnergy / spared : null,
  };
}

/** A figure is null where too few races bear on it. */
export function habitsOf(traces: readonly Trace[]) {
  const laps = traces.map(firstLapOf);
  const slowLeads = laps.filter(({ kmh, isStillAhead }) => isStillAhead && kmh <= METHOD.slowLeadKmh);
  const firstJumps = traces.map(firstJumpOf);
  const soleJumps = firstJumps.flatMap(({ trace, role }) => (role ? [{ role, won: hasWon(trace, role) }] : []));
  return {
    leader: roleHabits(traces, "leader"),
    follower: roleHabits(traces, "follower"),
    leaderWins: shareOf(laps.map(({ leaderWon }) => leaderWon)),
    leaderMargin: bootstrapMean(traces.map(({ margin }) => margin)),
    leaderAheadAtBell: shareOf(laps.map(({ isStillAhead }) => isStillAhead)),
    frontAtBellWins: shareOf(laps.map(({ frontWon }) => frontWon)),
    slowLeaderWins: shareIfEnough(slowLeads.map(({ leaderWon }) => leaderWon)),
    firstLapKmh: bootstrapMean(laps.map(({ kmh }) => kmh)),
    kmhBeforeJump: meanIfEnough(firstJumps.flatMap(({ kmh }) => kmh ?? [])),
    lowestKmh: bootstrapMean(laps.map(({ lowestKmh }) => lowestKmh)),
    leaderJumpsFirst: shareIfEnough(soleJumps.map(({ role }) => role === "leader")),
    firstJumperWins: shareIfEnough(soleJumps.map(({ won }) => won)),
    sparedBeforeJump: meanIfEnough(firstJumps.flatMap(({ sparedShare }) => sparedShare ?? [])),
    photoFinishes: shareOf(traces.map(({ margin }) => Math.abs(margin) < METHOD.photoFinishSeconds)),
  };
}

export type Habits = ReturnType<typeof habitsOf>;
