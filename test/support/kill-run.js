// Pushes to many pull requests while replies fail and workers are killed, and then judges every comment.
import { setTimeout as sleep } from "node:timers/promises";
import { buildWheel } from "./archives.js";
import { freePort, startStack, until } from "./service.js";

const PULLS_PER_INSTALLATION = 5;
const FAILURE_RATE = 0.05;

/** Releases 1.0 to 1.`last` of a small package. Each has a module that no other has. */
export function smallReleases(name, last) {
  return Array.from({ length: last + 1 }, (_, minor) => {
    const files = { [`${name}/__init__.py`]: `LEVEL = ${minor}\n`, [`${name}/only_in_${minor}.py`]: `N${minor} = 1\n` };
    return buildWheel({ name, version: `1.${minor}`, files });
  });
}

/** Pull requests that each pin a package of their own. `push` moves one to the next release, and gives its event. */
export function smallPulls({ github, index }, count, pushes) {
  return Array.from({ length: count }, (_, number) => {
    const name = `lib${number}`;
    const pin = (minor) => ({ "requirements.txt": `${name}==1.${minor}\n` });
    index.options.files.push(...smallReleases(name, pushes));
    const owner = `owner${number % Math.ceil(count / PULLS_PER_INSTALLATION)}`;
    const repo = github.createRepository(`${owner}/${name}`, pin(0));
    let pull;
    let minor = 0;
    return {
      push() {
        pull = ++minor === 1 ? repo.openPull(pin(minor)) : pull.push(pin(minor));
        return pull.event(minor === 1 ? "opened" : "synchronize");
      },
      /** What is wrong with its comments; null when there is one, with the files of its newest head. */
      fault() {
        if (pull.comments.length !== 1) return `${repo.fullName} has ${pull.comments.length} comments`;
        const { body } = pull.comments[0];
        return body.includes(`only_in_${minor}.py`) ? null : `${repo.fullName} is at 1.${minor}, but says:\n${body}`;
      },
    };
  });
}

/** Starts the processes of either form. With `queueUrl`, the server leaves the jobs to `workers` others. */
export async function deploy(stack, queueUrl, workers = 2) {
  stack.env.PORT = String(await freePort());
  if (!queueUrl) return { workers: [await stack.serve()], startWorker: () => stack.serve() };
  stack.env.WHEELWATCH_QUEUE_URL = queueUrl;
  const startWorker = () => stack.work();
  const starting = Array.from({ length: workers }, startWorker);
  await stack.serve({ WHEELWATCH_CONCURRENCY: "0" });
  return { workers: await Promise.all(starting), startWorker };
}

export async function killRun({ pulls: count, pushes, kills, perSecond, queueUrl, timeoutMs }) {
  const stack = await startStack({ serve: false });
  try {
    const pulls = smallPulls(stack, count, pushes);
    const { workers, startWorker } = await deploy(stack, queueUrl);
    const everyWorker = [...workers];
    const failed = injectFaults(stack);

    const total = count * pushes;
    const killAfter = new Set(Array.from({ length: kills }, (_, n) => Math.floor(((n + 1) * total) / kills) - 1));
    const deliveries = [];
    for (let sent = 0; sent < total; sent++) {
      deliveries.push(deliverUntilAcknowledged(stack.github, pulls[sent % count].push()));
      await sleep(1000 / perSecond);
      if (!killAfter.has(sent)) continue;
      await until(() => stack.server.jobs(["running"]), "a job to be running");
      await workers.shift().stop("SIGKILL");
      workers.push(await startWorker());
      everyWorker.push(workers.at(-1));
    }
    await Promise.all(deliveries);
    await stack.server.idle(timeoutMs);

    const logs = everyWorker.flatMap((worker) => worker.logs);
    return {
      acknowledged: total,
      failed: failed(),
      runs: logs.filter(({ msg }) => msg === "ran a job").length,
      runsKilled: logs.filter(({ msg }) => msg.includes("died with its process")).length,
      faults: pulls.map((pull) => pull.fault()).filter(Boolean),
    };
  } finally {
    await stack.close();
  }
}

/** A webhook that got no 200 promises nothing, so it is sent again until it does. */
async function deliverUntilAcknowledged(github, event) {
  let delivery = await github.deliver(event);
  for (let tries = 0; delivery.status !== 200; tries++) {
    if (tries === 120) throw new Error(`a webhook was never acknowledged: ${delivery.answer}`);
    await sleep(500);
    delivery = await github.deliver(event, { guid: delivery.guid });
  }
}

/** Half of GitHub's failures come after the request took effect. Gives a function that counts the failures. */
function injectFaults({ github, index }) {
  const faults = [
    github.fail({ rate: FAILURE_RATE / 4, seed: 11 }),
    github.fail({ rate: FAILURE_RATE / 4, seed: 222_222, drop: true }),
    github.fail({ rate: FAILURE_RATE / 2, seed: 33_333_333, when: "after" }),
  ];
  // The index consults this for each request, and passes over a fault that has no times left.
  const everyTwentieth = () => (index.requests.length % (1 / FAILURE_RATE) === 0 ? undefined : 0);
  index.fail(Object.defineProperty({ status: 503 }, "times", { get: everyTwentieth }));
  return () => ({
    github: [faults.reduce((sum, { hits }) => sum + hits, 0), github.requests.length],
    index: [index.requests.filter(({ status }) => status === 503).length, index.requests.length],
  });
}
