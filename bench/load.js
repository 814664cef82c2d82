// The service under load, on loopback: `npm run bench:load [-- embedded|redis ...]`. Exits 1 when a target is missed.
// The Redis runs need redis-server on PATH.
import "../test/support/loopback-only.cjs";
import { availableParallelism, cpus, loadavg } from "node:os";
import { startRedis } from "../test/support/redis-server.js";
import { measureKills } from "./load/kills.js";
import { measureLatency } from "./load/latency.js";
import { measureMemory } from "./load/memory.js";

const QUEUES = ["embedded", "redis"];
const SCENARIOS = { kills: measureKills, latency: measureLatency, memory: measureMemory };
const MAX_MINUTES = 45;

const words = process.argv.slice(2);
const unknown = words.find((word) => !QUEUES.includes(word) && !Object.hasOwn(SCENARIOS, word));
if (unknown) {
  console.error(`Choose from ${[...QUEUES, ...Object.keys(SCENARIOS)].join(", ")}; "${unknown}" is none of them.`);
  process.exit(2);
}
const chosen = (names) => (names.some((name) => words.includes(name)) ? names.filter((n) => words.includes(n)) : names);

setTimeout(() => {
  console.error(`Stopped after ${MAX_MINUTES} minutes.`);
  process.exit(1);
}, MAX_MINUTES * 60_000).unref();

console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}`);
for (const queue of chosen(QUEUES)) {
  for (const scenario of chosen(Object.keys(SCENARIOS))) {
    const redis = queue === "redis" ? await startRedis() : null;
    const [began, load] = [performance.now(), loadavg()[0].toFixed(1)];
    const figures = await SCENARIOS[scenario](redis?.url).finally(() => redis?.kill());
    const seconds = Math.round((performance.now() - began) / 1000);
    console.log(`\n${queue} queue, ${scenario}: ${seconds} s, load average ${load} at the start`);
    for (const { name, value, target, met } of figures) {
      console.log(`  ${name.padEnd(52)} ${value}${target ? `  (${met ? "meets" : "MISSES"} ${target})` : ""}`);
      if (target && !met) process.exitCode = 1;
    }
  }
}
