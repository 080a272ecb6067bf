import { readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { InputError } from "../../env/core/errors.ts";
import { systemCause } from "./files.ts";

const LOCK_NAME = /^\.lock-(\d+)-(.*)$/;
const heldHere = new Set<string>();

export const isLockFile = (name: string): boolean => LOCK_NAME.test(name);

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/**
 * Takes a folder for this process, and gives the function that lets it go. Each process first signs in and then
 * looks for others, so two can never both get in. A killed process's file is cleared at once, with no wait.
 */
export function lockFolder(dir: string): () => void {
  const key = realpathSync(dir);
  if (heldHere.has(key)) throw new InputError(`${dir} is in use by another run in this process`);
  const ownName = `.lock-${process.pid}-${hostname()}`;
  const release = (): void => {
    heldHere.delete(key);
    rmSync(join(key, ownName), { force: true });
  };
  try {
    writeFileSync(join(dir, ownName), "");
  } catch (error) {
    throw new InputError(`cannot write in ${dir}: ${systemCause(error)}`);
  }
  heldHere.add(key);
  for (const name of readdirSync(dir)) {
    const [, pid, host] = LOCK_NAME.exec(name) ?? [];
    if (!pid || name === ownName) continue;
    if (host !== hostname() || isAlive(Number(pid))) {
      release();
      throw new InputError(
        `${dir} is in use by process ${pid} on ${host}; if that has ended, delete ${join(dir, name)}`,
      );
    }
    rmSync(join(dir, name), { force: true });
  }
  return release;
}
