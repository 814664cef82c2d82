// npm run bench:hostile -- [TEXT]. Each input is given to the built command under a cap on memory and time, and must
// get the answer that docs/limits.md promises.
import "../test/support/loopback-only.cjs";
import { formatBytes } from "../src/model/text.ts";
import { ARCHIVES } from "./hostile/archives.js";
import { LARGE_REPOSITORIES } from "./hostile/large-repositories.js";
import { REPOSITORIES } from "./hostile/repositories.js";
import { SERVERS } from "./hostile/servers.js";
import { seconds, withPeakMemory } from "./speed/measure.js";

const MAX_BYTES = 1_500_000_000;
const MAX_MS = 60_000;

const only = process.argv[2] ?? "";
console.log("| Input | Answer | Time | Memory |\n|---|---|---|---|");
for (const [input, expected, prepare] of [...ARCHIVES, ...REPOSITORIES, ...LARGE_REPOSITORIES, ...SERVERS]) {
  if (!input.includes(only)) continue;
  const { args, close, mostBytes = MAX_BYTES, ...options } = await prepare();
  try {
    const { ms, peak, output } = await withPeakMemory(args, { statuses: [0, 2], timeout: MAX_MS, ...options });
    const answer = expected.exec(output().replaceAll(/\s+/g, " "))?.[0];
    if (!answer) throw new Error(`it answered: ${output().slice(0, 400)}`);
    if (peak > mostBytes) throw new Error(`it took ${formatBytes(peak)}`);
    console.log(`| ${input} | ${answer} | ${seconds(ms)} | ${formatBytes(peak)} |`);
  } catch (error) {
    console.log(`| ${input} | FAILED: ${error.message} | | |`);
    process.exitCode = 1;
  } finally {
    await close?.();
  }
}
