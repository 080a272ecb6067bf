/** `npm run test:python` and `npm run lint:python`, in any shell. DERNY_PYTHON names the interpreter. */
import { spawnSync } from "node:child_process";

const CONFIG = "python/pyproject.toml";
const TASKS = {
  test: [["pytest", "-c", CONFIG, "--rootdir", ".", "tests/python"]],
  lint: [
    ["ruff", "check", "--config", CONFIG],
    ["ruff", "format", "--check", "--config", CONFIG],
    ["mypy", "--config-file", CONFIG],
  ],
};

const python = process.env.DERNY_PYTHON || (process.platform === "win32" ? "python" : "python3");
const [task, ...more] = process.argv.slice(2);
for (const tool of TASKS[task]) {
  const { status, error } = spawnSync(python, ["-m", ...tool, ...more], { stdio: "inherit" });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}
