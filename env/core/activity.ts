/** A count of the work done. It lets a watchdog tell a user's agent that is busy from one that has hung. */
let counter: Uint32Array = new Uint32Array(1);

/** From now on, counts in the first entry of `memory`. */
export function countActivityIn(memory: Uint32Array): void {
  counter = memory;
}

/** Notes a sign of life, such as a step of an environment or of a network. No result depends on it. */
export function noteActivity(): void {
  counter[0]++;
}
