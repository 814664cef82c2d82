import { setTimeout as sleep } from "node:timers/promises";
import { deploy, smallPulls } from "../../test/support/kill-run.js";
import { startStack } from "../../test/support/service.js";

const PULLS = 200;
const ROUNDS = Number(process.env.MEMORY_ROUNDS ?? 5);
const IDLE_MB = 150;
/** Long enough for the comparison threads to end. */
const REST_MS = 45_000;
/** The collector's timing alone moves the resident size by this much. */
const FLAT = 1.1;

/** The resident size of a server when idle, and of whichever process works after each round of 200 reviews. */
export async function measureMemory(queueUrl) {
  const stack = await startStack({ serve: false });
  try {
    const pulls = smallPulls(stack, PULLS, ROUNDS);
    const [worker] = (await deploy(stack, queueUrl, 1)).workers;
    await sleep(5_000);
    const idle = await residentMb(stack.server);
    const [rounds, heaps] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      for (const pull of pulls) await stack.deliver(pull.push());
      await stack.server.idle(600_000);
      rounds.push(await residentMb(worker));
      heaps.push(Math.round((await worker.metrics()).nodejs_heap_size_used_bytes / 1e6));
    }
    const faults = pulls.filter((pull) => pull.fault()).length;
    const reviews = worker.runs.length;
    const cpuMs = (await worker.metrics()).process_cpu_seconds_total * 1000;
    await sleep(REST_MS);
    const rested = await residentMb(worker);
    return [
      { name: "CPU time for a small review", value: `${Math.round(cpuMs / reviews)} ms` },
      { name: "GitHub requests for one", value: (stack.github.requests.length / reviews).toFixed(1) },
      { name: "server, idle", value: `${idle} MB`, target: `under ${IDLE_MB} MB`, met: idle < IDLE_MB },
      {
        name: "working process, after each round",
        value: `${rounds.join(", ")} MB`,
        target: "the last within 10% of the first two",
        met: rounds.at(-1) <= FLAT * Math.max(...rounds.slice(0, 2)),
      },
      { name: "its main thread's heap, after each round", value: `${heaps.join(", ")} MB` },
      { name: "working process, idle again", value: `${rested} MB` },
      { name: "pull requests with a wrong comment", value: faults, target: "none", met: faults === 0 },
    ];
  } finally {
    await stack.close();
  }
}

async function residentMb(service) {
  return Math.round((await service.metrics()).process_resident_memory_bytes / 1e6);
}
