/**
 * The match sprint written plainly, to check the engine and to time it against: forces and Euler steps, built-in
 * maths, no tables, and no code in common. It rides one tactic: lead at a steady speed in the low lane, then jump.
 */
const [DT, G, RACE_M] = [1 / 120, 9.81, 500];
const [MASS, CP, W_PRIME, PEAK] = [83, 340, 20000, 1550];
const [RHO, CDA, CRR, ETA] = [1.21, 0.26, 0.0028, 0.98];
const [RADIUS, BLEND, LANE_SPEED] = [23, 5.67, 1.58];

const clamp = (x, low, high) => Math.min(Math.max(x, low), high);

function smoothstep(metresPastJoin) {
  const x = clamp(metresPastJoin / BLEND + 0.5, 0, 1);
  return x * x * (3 - 2 * x);
}

function turnFactor(position) {
  const p = position - 125 * Math.floor(position / 125);
  return smoothstep(p) - smoothstep(p - Math.PI * RADIUS) + smoothstep(p - 125);
}

const bank = (position) => ((13 + 29 * turnFactor(position)) * Math.PI) / 180;
const height = (position, lane) => lane * Math.sin(bank(position));

function pathPerMetre(position, lane) {
  if (lane === 0) return 1;
  const slope = (height(position + 0.005, lane) - height(position - 0.005, lane)) / 0.01;
  return Math.hypot(1 + (lane * Math.cos(bank(position)) * turnFactor(position)) / RADIUS, slope);
}

function draft(rider, other) {
  const gap = other.position - rider.position;
  return gap > 0 ? 0.4 * Math.exp(-gap / 4.48) * Math.exp(-(((other.lane - rider.lane) / 0.5735) ** 2)) : 0;
}

/** The rider one step later. `order` is `{ gas, acceleration, lane }`, where `lane` is the lane to make for. */
function step(rider, other, order) {
  const { speed } = rider;
  const position = rider.position + (speed * DT) / pathPerMetre(rider.position, rider.lane);
  const lane = rider.lane + clamp(order.lane - rider.lane, -LANE_SPEED * DT, LANE_SPEED * DT);
  const openAir = 0.5 * RHO * CDA * speed ** 2;
  const spared = openAir * draft(rider, other);
  const newHeight = height(position, lane);
  const slope = (newHeight - rider.height) / (speed * DT);
  const resistance = openAir - spared + MASS * G * (CRR + slope);
  const maxPower = CP + (PEAK - CP) * (rider.wPrimeLeft / W_PRIME) ** 0.6;
  const power = order.gas ? maxPower : clamp(((resistance + MASS * order.acceleration) * speed) / ETA, 0, maxPower);
  const refill = power < CP ? 1 - rider.wPrimeLeft / W_PRIME : 1;
  return {
    position,
    lane,
    height: newHeight,
    speed: speed + (((ETA * power) / speed - resistance) / MASS) * DT,
    wPrimeLeft: Math.max(rider.wPrimeLeft + (CP - power) * refill * DT, 0),
    work: rider.work + power * DT,
    saved: rider.saved + (spared * speed * DT) / ETA,
  };
}

function keepApart(before, after, otherBefore, otherAfter) {
  if (Math.abs(otherAfter.position - after.position) >= 0.3 || Math.abs(otherAfter.lane - after.lane) >= 0.5) return;
  if (Math.abs(otherBefore.lane - before.lane) >= 0.5) after.lane = before.lane;
  else if (before.position < otherBefore.position) {
    after.position = otherAfter.position - 0.3;
    after.speed = Math.min(after.speed, otherAfter.speed);
  }
}

const holdWheel = (speed, seenMe, seenFront) =>
  seenFront.position - seenMe.position - 1.1 + 2 * (seenFront.speed - speed);

function riderAt(position) {
  return { position, lane: 0, height: 0, speed: 40 / 3.6, wPrimeLeft: W_PRIME, work: 0, saved: 0 };
}

function finishOf(before, after, tick) {
  if (after.position < RACE_M) return null;
  return { ...after, time: (tick + (RACE_M - before.position) / (after.position - before.position)) * DT };
}

/** `personality` is `{ jumpAtM, reactionSeconds, pullOutGapM }`. */
export function referenceRace({ jumpAtM, reactionSeconds, pullOutGapM }, leadKmh = 46, yourJumpAtM = 170) {
  const history = [{ you: riderAt(0), rival: riderAt(-1.1) }];
  const reactionTicks = Math.round(reactionSeconds / DT);
  const result = { you: null, rival: null };
  let sprintTick = Infinity;
  let hasPulledOut = false;

  for (let tick = 0; !result.you || !result.rival; tick++) {
    const { you, rival } = history[tick];
    const seen = history[Math.max(tick - reactionTicks, 0)];
    const gap = you.position - rival.position;

    const isJump = (you.speed - seen.you.speed) / (reactionTicks * DT) > 0.15 || gap > 2.1;
    if (isJump && RACE_M - rival.position <= 300) sprintTick = Math.min(sprintTick, tick + reactionTicks);
    if (RACE_M - rival.position <= jumpAtM) sprintTick = Math.min(sprintTick, tick);
    const isSprinting = tick >= sprintTick;
    if (isSprinting && (gap < pullOutGapM || gap < 0.3 + 0.35 * (rival.speed - you.speed))) hasPulledOut = true;

    const mustHoldLine = gap < 0 && gap > -2 && RACE_M - rival.position < 200;
    const clearLane = mustHoldLine ? rival.lane : 0;

    const next = {
      you: step(you, rival, {
        gas: you.speed < leadKmh / 3.6 || RACE_M - you.position <= yourJumpAtM,
        acceleration: 0,
        lane: 0,
      }),
      rival: step(rival, you, {
        gas: isSprinting,
        acceleration: holdWheel(rival.speed, seen.rival, seen.you),
        lane: hasPulledOut && gap > -0.3 ? 0.8 : clearLane,
      }),
    };
    keepApart(rival, next.rival, you, next.you);
    keepApart(you, next.you, rival, next.rival);
    history.push(next);

    result.you ??= finishOf(you, next.you, tick);
    result.rival ??= finishOf(rival, next.rival, tick);
  }
  return { ...result, margin: result.rival.time - result.you.time };
}
