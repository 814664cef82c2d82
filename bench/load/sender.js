// Sends webhooks on a clock of its own, so that the stand-ins' work in the main thread is not timed.
import { once } from "node:events";
import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";

/** Gives each webhook's wait for its answer, counted from when it was due: a sender that falls behind hides nothing. */
export async function sendOnTime(url, webhooks, perSecond) {
  const worker = new Worker(new URL(import.meta.url), { workerData: { url, webhooks, perSecond } });
  return (await once(worker, "message"))[0];
}

async function send(url, { headers, body }, due) {
  const [response] = await once(request(url, { method: "POST", headers }).end(body), "response");
  if (response.resume().statusCode !== 200) throw new Error(`a webhook got ${response.statusCode}`);
  return performance.now() - due;
}

if (!isMainThread) {
  const { url, webhooks, perSecond } = workerData;
  const answers = [];
  const began = performance.now();
  for (const [index, webhook] of webhooks.entries()) {
    const due = began + (index * 1000) / perSecond;
    if (due > performance.now()) await sleep(due - performance.now());
    answers.push(send(url, webhook, due));
  }
  parentPort.postMessage(await Promise.all(answers));
}
