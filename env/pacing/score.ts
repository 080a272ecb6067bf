import { log } from "../core/math.ts";
import { STALL_SECONDS, STALL_SPEED } from "./engine.ts";
import { ghostFinishTime } from "./ghost.ts";
import { recoveryRate } from "./model/recovery.ts";
import type { Ride } from "./ride.ts";

/** No finish is slower than a crawl at the stall speed that also depletes as often as the rider's power allows. */
function slowestFinishSeconds({ rider, length }: Ride): number {
  const ridingSeconds = length / STALL_SPEED + STALL_SECONDS;
  const recoverySeconds = -log(1 - rider.unlock) / recoveryRate(rider, 0);
  const recoveries = (ridingSeconds * (rider.maxPower - rider.cp)) / (rider.unlock * rider.wPrime);
  return ridingSeconds + recoveries * recoverySeconds;
}

/** Seconds gained on the ghost. A ride that did not finish scores below any that did, by the distance left. */
export function scoreRide(ride: Ride): number {
  const seconds = ride.finished ? ride.time : slowestFinishSeconds(ride) + (ride.length - ride.distance) / STALL_SPEED;
  return ghostFinishTime(ride.ghost) - seconds;
}
