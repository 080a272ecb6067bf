// Written by derny. Each policy is a pure function from the state of a race or ride to its next input.
export const POLICIES_VERSION = 1;

export const POLICIES = {
  ["sprint-tactics"]: (() => {
    const tactics = {
      cruiseKmh: 18.64, // speed while leading
      cruiseLaneM: 6.12, // lane while leading
      diveAtM: 0.37, // metres to go at which a leader makes for the low lane
      jumpAtM: 119.36, // metres to go at which a leader sprints
      attackAtM: 152.31, // metres to go at which a follower sprints
      pullOutGapM: 0.3, // gap at which a sprinting follower leaves the slipstream
    };
    function decide(tactics, speed, gap, distanceLeft, closingSpeed, lane, rivalLane) {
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
    }
    function policy(race) {
      if (race.tick % 12 !== 0) return race.lastInput;
      const { speed, gap, distanceLeft, closingSpeed, lane, rivalLane } = race.observation;
      return decide(tactics, speed, gap, distanceLeft, closingSpeed, lane, rivalLane);
    }
    policy.about = {"environment":"Sprint-v1"};
    policy.parameters = { tactics };
    return policy;
  })(),
};
