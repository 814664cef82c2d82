// From a webhook to its comment, with 50 ms added to each reply of GitHub and the index.
import { startStack } from "../../test/support/service.js";
import { median, ratioRow, seconds } from "./measure.js";
import { filesOf, repositoryOf } from "./review.js";

const LATENCY_MS = 50;

/** A newly started server reviews the updates in one repository, and then the same updates in another. */
async function coldThenWarm(updates, entry) {
  const stack = await startStack({ files: filesOf(updates), index: { latencyMs: LATENCY_MS }, entry });

  async function reviewIn(name) {
    const settings = { ".github/wheelwatch.yml": 'target: { python: "3.10" }' };
    const repository = stack.github.createRepository(name, { ...settings, ...repositoryOf(updates, "old") });
    const pull = repository.openPull(repositoryOf(updates, "new"));
    const started = performance.now();
    await stack.deliver(pull.event("opened"));
    await stack.server.until(() => pull.comments.length > 0, 300_000);
    const ms = performance.now() - started;
    await stack.server.idle();
    return ms;
  }

  try {
    stack.github.fail({ delayMs: LATENCY_MS, times: Infinity });
    const cold = await reviewIn("acme/shop");
    const requests = stack.github.requests.filter(({ path }) => path.includes("/repos/")).length;
    return { cold, requests, warm: await reviewIn("acme/blog") };
  } finally {
    await stack.close();
  }
}

export async function* webhook({ runs, wheels, baseline }) {
  for (const count of [1, 30]) {
    const results = [];
    for (let run = 0; run < runs; run++) {
      const earlier = baseline && count > 1 ? (await coldThenWarm(wheels.updates(count), baseline)).cold : undefined;
      results.push({ ...(await coldThenWarm(wheels.updates(count))), earlier });
    }
    const medianOf = (field) => median(results.map((result) => result[field]));
    const [cold, warm, earlier, requests] = ["cold", "warm", "earlier", "requests"].map(medianOf);
    const work = `webhook to comment, ${count} of the packages`;
    yield { work, measured: `${seconds(cold)}, ${requests} GitHub requests` };
    if (earlier) yield ratioRow(work, "the baseline", [cold, earlier], 0.7);
    if (count > 1) yield ratioRow("the same, warm", "cold", [warm, cold], 0.1);
  }
}
