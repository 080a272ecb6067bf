/** The acceleration of gravity, in m/s², for the time trial and the sprint. */
export const GRAVITY = 9.81;
