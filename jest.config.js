import { availableParallelism } from "node:os";

const common = {
  extensionsToTreatAsEsm: [".ts"],
  moduleNameMapper: { "^(\\.{1,2}/.*)\\.js$": "$1" },
  transform: { "\\.ts$": ["@swc/jest", { jsc: { target: "es2023" } }] },
  setupFilesAfterEnv: ["<rootDir>/test/support/setup.ts"],
};

// A test named `x.redis.test.ts` needs that program or, for `install`, the npm registry. It has its own npm script.
const PROGRAMS = ["redis", "nginx", "browser", "install"];

export default {
  testTimeout: 120_000,
  // The end-to-end tests mostly wait, so two cores are kept busy only by more workers than that.
  maxWorkers: Math.max(availableParallelism(), 4),
  projects: [
    {
      ...common,
      displayName: "offline",
      testMatch: ["<rootDir>/test/**/*.test.ts"],
      testPathIgnorePatterns: PROGRAMS.map((program) => `\\.${program}\\.test\\.ts$`),
    },
    ...PROGRAMS.map((program) => ({
      ...common,
      displayName: program,
      testMatch: [`<rootDir>/test/**/*.${program}.test.ts`],
    })),
  ],
};
