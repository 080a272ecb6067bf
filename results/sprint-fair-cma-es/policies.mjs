// Written by derny. Each policy is a pure function from the state of a race or ride to its next input.
export const POLICIES_VERSION = 1;

export const POLICIES = {
  ["sprint-fair-cma-es seed=0"]: (() => {
    const tactics = {
      cruiseKmh: 15.07, // speed while leading
      cruiseLaneM: 2.99, // lane while leading; below 0 is the low lane too
      answerKmh: 7.13, // a leader matches a rider who is faster by this much
      feintAtM: 273.33, // metres to go at which a leader feints
      feintM: 5.23, // length of the feint; below 0 there is none
      jumpAtM: 387.41, // metres to go at which a leader sprints
      diveAtM: 239.87, // metres to go at which a leader makes for the low lane
      climbAtM: 499.92, // metres to go at which a follower leaves the wheel to climb
      climbLaneM: -3.3, // lane that a follower climbs to; below 0 it stays on the wheel
      layOffM: 0, // metres that a follower leaves beyond the wheel, to rush into
      attackAtM: 358.4, // metres to go at which a follower sprints
      swoopAtM: 107.35, // metres to go at which a follower comes down off the banking
      pullOutSeconds: 0.72, // a follower leaves the slipstream this long before the wheel
    };
    function decide(tactics, speed, gap, distanceLeft, closingSpeed, lane, rivalLane) {
      const kmh = 3.6 * speed;
      const towards = (target) => {
        if (target <= 0) return lane > 0 ? -1 : 0;
        return Math.abs(target - lane) < 0.15 ? 0 : Math.sign(target - lane);
      };
      const attacking = distanceLeft <= tactics.attackAtM;
      if (gap > 0) {
        // In front. A sprint that began from behind goes on.
        const feinting = distanceLeft <= tactics.feintAtM && distanceLeft > tactics.feintAtM - tactics.feintM;
        const answering = -3.6 * closingSpeed > tactics.answerKmh;
        const sprinting = distanceLeft <= tactics.jumpAtM || (attacking && kmh > 50);
        const gas = sprinting || feinting || answering || kmh < tactics.cruiseKmh - 1;
        const steer = towards(distanceLeft > tactics.diveAtM ? tactics.cruiseLaneM : 0);
        return { gas, ease: !gas && kmh > tactics.cruiseKmh + 2, lane: steer };
      }
      // Behind. The wheel is 1.7 m ahead, and the low side is open if the other rider is 0.5 m up.
      const room = -gap - 1.7;
      const passing = room < 0.15 + tactics.pullOutSeconds * closingSpeed;
      const openLane = rivalLane >= 0.5 && lane < rivalLane + 0.25 ? 0 : rivalLane + 0.66;
      const climbing = tactics.climbLaneM > 0 && distanceLeft <= tactics.climbAtM && distanceLeft > tactics.swoopAtM;
      const steer = towards(climbing ? tactics.climbLaneM : passing ? openLane : rivalLane);
      // With no key down, a rider holds the wheel.
      return { gas: attacking, ease: !attacking && room - closingSpeed < tactics.layOffM, lane: steer };
    }
    function policy(race) {
      if (race.tick % 12 !== 0) return race.lastInput;
      const { speed, gap, distanceLeft, closingSpeed, lane, rivalLane } = race.observation;
      return decide(tactics, speed, gap, distanceLeft, closingSpeed, lane, rivalLane);
    }
    policy.about = {"environment":"Sprint-v2"};
    policy.parameters = { tactics };
    return policy;
  })(),
  ["sprint-fair-cma-es seed=1"]: (() => {
    const tactics = {
      cruiseKmh: 26.82, // speed while leading
      cruiseLaneM: 2.96, // lane while leading; below 0 is the low lane too
      answerKmh: 8.49, // a leader matches a rider who is faster by this much
      feintAtM: 455.15, // metres to go at which a leader feints
      feintM: -29.42, // length of the feint; below 0 there is none
      jumpAtM: 383.81, // metres to go at which a leader sprints
      diveAtM: 230.24, // metres to go at which a leader makes for the low lane
      climbAtM: 484.37, // metres to go at which a follower leaves the wheel to climb
      climbLaneM: -3.56, // lane that a follower climbs to; below 0 it stays on the wheel
      layOffM: 0.04, // metres that a follower leaves beyond the wheel, to rush into
      attackAtM: 360.97, // metres to go at which a follower sprints
      swoopAtM: 125.25, // metres to go at which a follower comes down off the banking
      pullOutSeconds: 0.85, // a follower leaves the slipstream this long before the wheel
    };
    function decide(tactics, speed, gap, distanceLeft, closingSpeed, lane, rivalLane) {
      const kmh = 3.6 * speed;
      const towards = (target) => {
        if (target <= 0) return lane > 0 ? -1 : 0;
        return Math.abs(target - lane) < 0.15 ? 0 : Math.sign(target - lane);
      };
      const attacking = distanceLeft <= tactics.attackAtM;
      if (gap > 0) {
        // In front. A sprint that began from behind goes on.
        const feinting = distanceLeft <= tactics.feintAtM && distanceLeft > tactics.feintAtM - tactics.feintM;
        const answering = -3.6 * closingSpeed > tactics.answerKmh;
        const sprinting = distanceLeft <= tactics.jumpAtM || (attacking && kmh > 50);
        const gas = sprinting || feinting || answering || kmh < tactics.cruiseKmh - 1;
        const steer = towards(distanceLeft > tactics.diveAtM ? tactics.cruiseLaneM : 0);
        return { gas, ease: !gas && kmh > tactics.cruiseKmh + 2, lane: steer };
      }
      // Behind. The wheel is 1.7 m ahead, and the low side is open if the other rider is 0.5 m up.
      const room = -gap - 1.7;
      const passing = room < 0.15 + tactics.pullOutSeconds * closingSpeed;
      const openLane = rivalLane >= 0.5 && lane < rivalLane + 0.25 ? 0 : rivalLane + 0.66;
      const climbing = tactics.climbLaneM > 0 && distanceLeft <= tactics.climbAtM && distanceLeft > tactics.swoopAtM;
      const steer = towards(climbing ? tactics.climbLaneM : passing ? openLane : rivalLane);
      // With no key down, a rider holds the wheel.
      return { gas: attacking, ease: !attacking && room - closingSpeed < tactics.layOffM, lane: steer };
    }
    function policy(race) {
      if (race.tick % 12 !== 0) return race.lastInput;
      const { speed, gap, distanceLeft, closingSpeed, lane, rivalLane } = race.observation;
      return decide(tactics, speed, gap, distanceLeft, closingSpeed, lane, rivalLane);
    }
    policy.about = {"environment":"Sprint-v2"};
    policy.parameters = { tactics };
    return policy;
  })(),
  ["sprint-fair-cma-es seed=2"]: (() => {
    const tactics = {
      cruiseKmh: 17.17, // speed while leading
      cruiseLaneM: 2.88, // lane while leading; below 0 is the low lane too
      answerKmh: 9.63, // a leader matches a rider who is faster by this much
      feintAtM: 264.91, // metres to go at which a leader feints
      feintM: 40, // length of the feint; below 0 there is none
      jumpAtM: 392.97, // metres to go at which a leader sprints
      diveAtM: 227.07, // metres to go at which a leader makes for the low lane
      climbAtM: 149.48, // metres to go at which a follower leaves the wheel to climb
      climbLaneM: 6.99, // lane that a follower climbs to; below 0 it stays on the wheel
      layOffM: 0, // metres that a follower leaves beyond the wheel, to rush into
      attackAtM: 359.32, // metres to go at which a follower sprints
      swoopAtM: 230.38, // metres to go at which a follower comes down off the banking
      pullOutSeconds: 0.62, // a follower leaves the slipstream this long before the wheel
    };
    function decide(tactics, speed, gap, distanceLeft, closingSpeed, lane, rivalLane) {
      const kmh = 3.6 * speed;
      const towards = (target) => {
        if (target <= 0) return lane > 0 ? -1 : 0;
        return Math.abs(target - lane) < 0.15 ? 0 : Math.sign(target - lane);
      };
      const attacking = distanceLeft <= tactics.attackAtM;
      if (gap > 0) {
        // In front. A sprint that began from behind goes on.
        const feinting = distanceLeft <= tactics.feintAtM && distanceLeft > tactics.feintAtM - tactics.feintM;
        const answering = -3.6 * closingSpeed > tactics.answerKmh;
        const sprinting = distanceLeft <= tactics.jumpAtM || (attacking && kmh > 50);
        const gas = sprinting || feinting || answering || kmh < tactics.cruiseKmh - 1;
        const steer = towards(distanceLeft > tactics.diveAtM ? tactics.cruiseLaneM : 0);
        return { gas, ease: !gas && kmh > tactics.cruiseKmh + 2, lane: steer };
      }
      // Behind. The wheel is 1.7 m ahead, and the low side is open if the other rider is 0.5 m up.
      const room = -gap - 1.7;
      const passing = room < 0.15 + tactics.pullOutSeconds * closingSpeed;
      const openLane = rivalLane >= 0.5 && lane < rivalLane + 0.25 ? 0 : rivalLane + 0.66;
      const climbing = tactics.climbLaneM > 0 && distanceLeft <= tactics.climbAtM && distanceLeft > tactics.swoopAtM;
      const steer = towards(climbing ? tactics.climbLaneM : passing ? openLane : rivalLane);
      // With no key down, a rider holds the wheel.
      return { gas: attacking, ease: !attacking && room - closingSpeed < tactics.layOffM, lane: steer };
    }
    function policy(race) {
      if (race.tick % 12 !== 0) return race.lastInput;
      const { speed, gap, distanceLeft, closingSpeed, lane, rivalLane } = race.observation;
      return decide(tactics, speed, gap, distanceLeft, closingSpeed, lane, rivalLane);
    }
    policy.about = {"environment":"Sprint-v2"};
    policy.parameters = { tactics };
    return policy;
  })(),
};
