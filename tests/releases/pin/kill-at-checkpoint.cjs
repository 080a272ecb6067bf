/** Loaded before derny, to interrupt it at the same point every time: just after a chosen checkpoint is stored. */
const fs = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");

const { trial, steps } = JSON.parse(process.env.KILL_AT);
const { renameSync } = fs;
fs.renameSync = (from, to) => {
  renameSync(from, to);
  if (!to.endsWith(`trial-${trial}.checkpoint`)) return;
  // A checkpoint's body is a table whose first entry gives the place of each of the state's fields.
  const table = JSON.parse(fs.readFileSync(to, "utf8").replace(/.*\n/, ""));
  if (table[table[0].steps] >= steps) process.kill(process.pid, "SIGKILL");
};
syncBuiltinESMExports();

// Not every command has --checkpoint-seconds. A clock that leaps makes a checkpoint due after every slice of work.
let nowMs = 0;
performance.now = () => (nowMs += 5000);
