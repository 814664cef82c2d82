// npm run bench -- [--wheels FOLDER] [--runs N] [--baseline ENTRY] [PART…]. docs/performance.md gives the method and the figures.
import { availableParallelism, cpus, loadavg } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import "../test/support/loopback-only.cjs";
import { dependents } from "./speed/dependents.js";
import { locks } from "./speed/locks.js";
import { pairs } from "./speed/pairs.js";
import { ranges } from "./speed/ranges.js";
import { review } from "./speed/review.js";
import { scaling } from "./speed/scaling.js";
import { webhook } from "./speed/webhook.js";
import { openWheels } from "./speed/wheels.js";

const PARTS = { pairs, review, dependents, ranges, scaling, locks, webhook };

const { values, positionals } = parseArgs({
  options: { wheels: { type: "string" }, baseline: { type: "string" }, runs: { type: "string", default: "5" } },
  allowPositionals: true,
});
const unknown = positionals.filter((name) => !Object.hasOwn(PARTS, name));
if (unknown.length > 0) throw new Error(`no part ${unknown.join()}; there are ${Object.keys(PARTS).join(", ")}`);

const options = {
  runs: Number(values.runs),
  wheels: openWheels(values.wheels),
  baseline: values.baseline && resolve(values.baseline),
};
const machine = `${availableParallelism()} × ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}`;
console.log(`Node ${process.version}, ${machine}, medians of ${options.runs} runs\n`);
console.log("| Work | Against | Measured | Ratio | Target |\n|---|---|---|---|---|");
for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) {
  for await (const { work, against = "", measured, ratio, target } of PARTS[name](options)) {
    const verdict = target === undefined ? "" : `≤ ${target}×: ${ratio <= target ? "met" : "missed"}`;
    const times = ratio === undefined ? "" : `${Number(ratio.toPrecision(2))}×`;
    console.log(`| ${[work, against, measured, times, verdict].join(" | ")} |`);
  }
}
