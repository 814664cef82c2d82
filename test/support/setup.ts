import { afterAll, afterEach } from "@jest/globals";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";

const scratch = mkdtempSync(join(tmpdir(), "wheelwatch-test-"));
const log = join(scratch, "off-loopback");
writeFileSync(log, "");
process.env.TEST_SCRATCH = scratch;
process.env.OFF_LOOPBACK_LOG = log;
createRequire(import.meta.url)("./loopback-only.cjs");

afterEach(() => {
  const hostsOffLoopback = readFileSync(log, "utf8");
  writeFileSync(log, "");
  if (hostsOffLoopback) throw new Error(`a request left loopback, for: ${hostsOffLoopback}`);
});

afterAll(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));
