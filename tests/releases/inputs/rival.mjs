export const POLICIES = {
  waiter: ({ tick, coin }) => ({ gas: tick > 2400 + 1200 * coin, ease: false, lane: 0 }),
};
