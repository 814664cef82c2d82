const { readFileSync, writeFileSync } = require("node:fs");
const { isMainThread } = require("node:worker_threads");

// Unlike maxRSS, Linux's high-water mark does not start from the parent's.
const peak = () => 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1]);
if (isMainThread) process.on("exit", () => writeFileSync(process.env.PEAK_MEMORY_FILE, String(peak())));
