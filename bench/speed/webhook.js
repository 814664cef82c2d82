// From a webhook to its comment, with a cold cache and 50 ms added to each reply of GitHub and the index.
import { startStack } from "../../test/support/service.js";
import { median, seconds } from "./measure.js";
import { filesOf, repositoryOf } from "./review.js";

const LATENCY_MS = 50;

async function once(updates) {
  const stack = await startStack({ files: filesOf(updates), index: { latencyMs: LATENCY_MS } });
  try {
    stack.github.fail({ delayMs: LATENCY_MS, times: Infinity });
    const settings = { ".github/wheelwatch.yml": 'target: { python: "3.10" }' };
    const repository = stack.github.createRepository("acme/shop", { ...settings, ...repositoryOf(updates, "old") });
    const pull = repository.openPull(repositoryOf(updates, "new"));
    const started = performance.now();
    await stack.deliver(pull.event("opened"));
    await stack.server.until(() => pull.comments.length > 0);
    const ms = performance.now() - started;
    await stack.server.idle();
    return { ms, requests: stack.github.requests.filter(({ path }) => path.includes("/repos/")).length };
  } finally {
    await stack.close();
  }
}

export async function* webhook({ runs, wheels }) {
  for (const count of [1, 30]) {
    const results = [];
    for (let run = 0; run < runs; run++) results.push(await once(wheels.updates(count)));
    const [ms, requests] = ["ms", "requests"].map((field) => median(results.map((result) => result[field])));
    yield {
      work: `webhook to comment, ${count} of the packages`,
      measured: `${seconds(ms)}, ${requests} GitHub requests`,
    };
  }
}
