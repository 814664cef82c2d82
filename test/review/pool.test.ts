import { expect, test } from "@jest/globals";
import { readdirSync } from "node:fs";
import { getPriority, platform } from "node:os";
import { createPool } from "../../src/review/workers/pool.js";

const threadIds = () => readdirSync("/proc/self/task").map(Number);

(platform() === "linux" ? test : test.skip).each([
  ["the command line's threads keep its priority", false, 0],
  ["a server's threads give way a little, and no more", true, 2],
])("%s", async (_, background, steps) => {
  const before = new Set(threadIds());
  const pool = createPool(1, background);
  try {
    await pool.run("parseDependencyFile", { bytes: Buffer.from("six==1.0"), path: "requirements.txt" });
    const started = threadIds().filter((id) => !before.has(id));
    // oxlint-disable-next-line jest/no-standalone-expect -- the linter does not see a test behind the condition
    expect(Math.max(...started.map((id) => getPriority(id)))).toBe(Math.min(getPriority() + steps, 19));
  } finally {
    await pool.close();
  }
});
