import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { buildWheel } from "../../test/support/archives.js";
import { deploy, smallPulls } from "../../test/support/kill-run.js";
import { scratchFolder } from "../../test/support/sandbox.js";
import { startStack } from "../../test/support/service.js";
import { sendOnTime } from "./sender.js";

const PULLS = 200;
const PUSHES = 5;
const PER_SECOND = 50;
const LARGE_RELEASES = 6;
const LARGE_MODULES = 2_000;
const LARGE_AT_ONCE = 2;

/** How long webhooks wait for their answer at 50 a second, while large wheels are being compared. */
export async function measureLatency(queueUrl) {
  const stack = await startStack({ serve: false });
  try {
    const pulls = smallPulls(stack, PULLS, PUSHES);
    const large = largePulls(stack);
    await deploy(stack, queueUrl);
    const underWay = large.splice(0, LARGE_AT_ONCE);
    for (const pull of underWay) await stack.deliver(pull.event("opened"));
    await stack.server.until(() => stack.index.requests.some(({ path }) => path.endsWith(".whl")));

    // A job reads the newest head, so the later pushes are made as their webhooks fall due.
    const webhooks = pulls.map((pull) => pull.push());
    const rounds = Array.from({ length: PUSHES }, () => webhooks.map((event) => stack.github.signed(event)));
    const sending = sendOnTime(stack.github.webhookUrl, rounds.flat(), PER_SECOND);
    let duringLarge = 0;
    for (let sent = 0, began = performance.now(); sent < PULLS * PUSHES; sent++) {
      await sleep(Math.max(0, began + (sent * 1000) / PER_SECOND - performance.now()));
      if (sent >= PULLS) pulls[sent % PULLS].push();
      if (underWay.some(isPending)) duringLarge++;
      if (underWay.filter(isPending).length < LARGE_AT_ONCE && large.length > 0) {
        underWay.push(large.shift());
        await stack.deliver(underWay.at(-1).event("opened"));
      }
    }
    const times = (await sending).sort((a, b) => a - b);
    const at = (share) => times[Math.ceil(share * times.length) - 1];
    const ms = (share) => `${at(share).toFixed(1)} ms`;
    return [
      { name: "sent while large wheels awaited their comment", value: `${duringLarge} of ${times.length}` },
      { name: "acknowledgement, median", value: ms(0.5) },
      { name: "acknowledgement, p99", value: ms(0.99), target: "under 100 ms", met: at(0.99) < 100 },
      { name: "acknowledgement, slowest", value: ms(1) },
    ];
  } finally {
    await stack.close();
  }
}

const isPending = (pull) => pull.comments.length === 0;

/** A pull request for each pair of releases, so that no comparison comes from the cache. */
function largePulls({ github, index }) {
  const folder = scratchFolder();
  const pulls = [];
  for (let to = 0; to < LARGE_RELEASES; to++) {
    const { filename, bytes } = largeWheel(to);
    writeFileSync(join(folder, filename), bytes);
    index.options.files.push({ path: join(folder, filename) });
    for (let from = 0; from < to; from++) {
      const repo = github.createRepository(`large${from}-${to}/app`, { "requirements.txt": `large==1.${from}\n` });
      pulls.push(repo.openPull({ "requirements.txt": `large==1.${to}\n` }));
    }
  }
  return pulls;
}

/** 16 MB of Python, in which every other module changes with each release. */
function largeWheel(minor) {
  const files = { "large/__init__.py": "" };
  for (let module = 0; module < LARGE_MODULES; module++) {
    const define = (_, n) => {
      const step = module % 2 === 0 && n % 10 === 0 ? minor : 0;
      return `def task_${module}_${n}(value, scale=1):\n    return helper(value * scale + ${n + step})\n\n\n`;
    };
    files[`large/part${module % 40}/module${module}.py`] = Array.from({ length: 110 }, define).join("");
  }
  return buildWheel({ name: "large", version: `1.${minor}`, files });
}
