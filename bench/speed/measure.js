import { spawn } from "node:child_process";
import { once } from "node:events";
import { openSync, closeSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { CLI, sandboxEnv, scratchFolder } from "../../test/support/sandbox.js";

const PEAK = fileURLToPath(new URL("peak-memory.cjs", import.meta.url));

/** The wall time of a whole process, whose output goes to a file. */
export async function timed([program, ...args], { cwd = scratchFolder(), env = {}, statuses = [0], timeout } = {}) {
  const output = join(scratchFolder(), "stdout");
  const descriptor = openSync(output, "w");
  const options = { cwd, env: sandboxEnv(env), stdio: ["ignore", descriptor, descriptor], timeout };
  const started = performance.now();
  const [status] = await once(spawn(program, args, options), "close").finally(() => closeSync(descriptor));
  const ms = performance.now() - started;
  const read = () => readFileSync(output, "utf8");
  if (!statuses.includes(status)) throw new Error(`exit ${status} after ${seconds(ms)}: ${read().slice(0, 400)}`);
  return { ms, output: read };
}

export const ours = (...args) => [process.execPath, CLI, ...args];

/** Runs the command, and also gives the most memory that it held, in bytes. */
export async function withPeakMemory(args, options) {
  const report = join(scratchFolder(), "peak");
  const env = { ...options.env, PEAK_MEMORY_FILE: report };
  const result = await timed([process.execPath, "--require", PEAK, CLI, ...args], { ...options, env });
  return { ...result, peak: Number(readFileSync(report, "utf8")) };
}

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** The median time of each contender. They take turns, so that a change in the machine's load hits all alike. */
export async function sideBySide(runs, contenders) {
  const times = contenders.map(() => []);
  for (let run = 0; run < runs; run++) {
    for (const [index, contender] of contenders.entries()) times[index].push((await contender()).ms);
  }
  return times.map(median);
}

export const seconds = (ms) => `${(ms / 1000).toFixed(2)} s`;

export function ratioRow(work, against, [mine, theirs], target) {
  return { work, against, measured: `${seconds(mine)} / ${seconds(theirs)}`, ratio: mine / theirs, target };
}
