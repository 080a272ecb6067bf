import type { Rider } from "../rider.ts";
import type { Battery, RecoveryName } from "./recovery.ts";

/**
 * The numbers that W′ and fading depend on, where the rider is now. A simulator moves `cp` as the altitude changes.
 * Riders come in many shapes, and V8 reads this one shape much faster.
 */
export class Legs implements Battery {
  cp = NaN;
  wPrime = NaN;
  alpha = NaN;
  maxPower = NaN;
  recovery: RecoveryName;
  fade: number | undefined;

  constructor({ cp, wPrime, alpha, maxPower, recovery, fade }: Legs | Rider) {
    Object.assign(this, { cp, wPrime, alpha, maxPower });
    this.recovery = recovery;
    this.fade = fade;
  }
}
