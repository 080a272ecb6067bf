/** A family of readable tactics for the original rules. Stored runs hold this text, so it must not change. */
import type { TacticsFamily } from "./tactics-family.ts";

const PARAMETERS = {
  cruiseKmh: { low: 15, high: 60, meaning: "speed while leading" },
  cruiseLaneM: { low: 0, high: 7, meaning: "lane while leading" },
  diveAtM: { low: 0, high: 300, meaning: "metres to go at which a leader makes for the low lane" },
  jumpAtM: { low: 30, high: 300, meaning: "metres to go at which a leader sprints" },
  attackAtM: { low: 30, high: 300, meaning: "metres to go at which a follower sprints" },
  pullOutGapM: { low: 0.3, high: 2, meaning: "gap at which a sprinting follower leaves the slipstream" },
};

const OBSERVED = ["speed", "gap", "distanceLeft", "closingSpeed", "lane", "rivalLane"];
const DECIDE = `function decide(tactics, ${OBSERVED.join(", ")}) {
  const kmh = 3.6 * speed;
  const towards = (target) => (Math.abs(target - lane) < 0.08 ? 0 : Math.sign(target - lane));
  const attacking = distanceLeft <= tactics.attackAtM;
  if (gap > 0) {
    // In front. A sprint that began from behind goes on.
    const sprinting = distanceLeft <= tactics.jumpAtM || (attacking && kmh > 55);
    return {
      gas: sprinting || kmh < tactics.cruiseKmh - 1,
      ease: !sprinting && kmh > tactics.cruiseKmh + 1,
      lane: towards(distanceLeft > tactics.diveAtM ? tactics.cruiseLaneM : 0),
    };
  }
  // Behind: sit on the wheel, then sprint in the slipstream, and come round at the last.
  const passing = attacking && -gap < tactics.pullOutGapM + 0.35 * closingSpeed;
  const side = rivalLane > 6.2 ? -0.7 : 0.7;
  return { gas: attacking, ease: false, lane: towards(passing ? rivalLane + side : rivalLane) };
}`;

export const ORIGINAL_TACTICS: TacticsFamily = {
  parameters: PARAMETERS,
  observed: OBSERVED,
  decide: DECIDE,
  founder: { cruiseKmh: 40, cruiseLaneM: 0, diveAtM: 0, jumpAtM: 120, attackAtM: 130, pullOutGapM: 0.5 },
};
