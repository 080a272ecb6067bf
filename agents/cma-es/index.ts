export { ask, incumbent, tell } from "./search.ts";
export { type CmaEsOptions, type CmaEsState, createCmaEs, type StopReason } from "./state.ts";
