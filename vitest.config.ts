import { defineConfig } from "vitest/config";

const project = (name: string, include: string, exclude: string[] = []) => ({
  test: {
    name,
    include: [include],
    exclude,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Tests that start workers import the build, which Node must load as it is.
    server: { deps: { external: [/\/dist\//] } },
  },
});

export default defineConfig({
  test: {
    projects: [project("unit", "tests/**/*.test.ts", ["tests/cases/**"]), project("cases", "tests/cases/**/*.test.ts")],
  },
});
