// A server and workers as separate processes, on a real Redis.
import { afterEach, beforeEach, expect, test } from "@jest/globals";
import { deploy, killRun } from "../support/kill-run.js";
import { startRedis } from "../support/redis-server.js";
import { bodies, openBump, useStacks } from "./scene.js";

const PASSWORD = "queue-password";

const start = useStacks();
let redis: Awaited<ReturnType<typeof startRedis>>;
beforeEach(async () => (redis = await startRedis({ password: PASSWORD })));
afterEach(() => redis.kill());

test("through kills and failing replies, every pull request ends with one comment, of its newest head", async () => {
  const run = await killRun({ pulls: 12, pushes: 3, kills: 2, perSecond: 20, queueUrl: redis.url });
  expect(run.faults).toEqual([]);
  expect(run.runsKilled).toBeGreaterThan(0);
});

test("a worker's link opens on the server; both outlast an outage of Redis, and stop cleanly even during one", async () => {
  const stack = await start({ serve: false, env: { WHEELWATCH_PUBLIC_URL: "https://wheelwatch.example" } });
  const [worker] = (await deploy(stack, redis.url, 1)).workers;
  const { server, github } = stack;
  const statusOf = async (url: string) => (await fetch(url)).status;
  const pull = openBump(stack);

  await redis.kill();
  expect((await github.deliver(pull.event("opened"))).status).toBe(503);
  expect([await statusOf(`${server.url}/readyz`), await statusOf(`${server.url}/metrics`)]).toEqual([503, 200]);
  await redis.start();
  await server.until(async () => (await statusOf(`${server.url}/readyz`)) === 200);
  await stack.send(pull.event("opened"));

  const [link] = /(?<=wheelwatch\.example)\/diff\/[^)#]+/.exec(bodies(pull)[0]!)!;
  expect([await statusOf(server.url + link), await statusOf(worker.url + link)]).toEqual([200, 404]);
  expect([server.runs.length, await server.stop()]).toEqual([0, 0]);
  await redis.kill();
  expect(await worker.stop()).toBe(0);
  expect(server.output + worker.output).not.toContain(PASSWORD);
});
