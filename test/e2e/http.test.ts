// The built server's routes and logs, as GitHub Enterprise Server's app for one account.
import { beforeAll, expect, test } from "@jest/globals";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { limit } from "../../src/model/limits.js";
import { bodies, openBump, pin, useStacks } from "./scene.js";

const start = useStacks();
let stack: any;

beforeAll(async () => {
  stack = await start({ serve: false, github: { prefix: "/api/v3" } });
  const enterprise = { GITHUB_API_URL: "", GHE_HOST: new URL(stack.github.url).host, GHE_PROTOCOL: "http" };
  await stack.serve({ ...enterprise, LOG_LEVEL: "trace", WHEELWATCH_ALLOWED_ACCOUNTS: "ACME" });
});

const allowedPull = () =>
  stack.github.createRepository(`Acme/r${stack.github.nextId()}`, pin("1.0")).openPull(pin("1.1"));

test("an allowed account is reviewed, and another is acknowledged and ignored", async () => {
  const [allowed, other] = [allowedPull(), openBump(stack)];
  await stack.send(allowed.event("opened"), other.event("opened"));
  expect([bodies(allowed), bodies(other)]).toEqual([[expect.stringContaining("only_in_1.py")], []]);
  expect(await stack.server.metrics()).toMatchObject({
    'wheelwatch_events_total{result="queued"}': 1,
    'wheelwatch_events_total{result="refused"}': 1,
    'wheelwatch_run_seconds_count{result="done"}': 1,
    'wheelwatch_webhook_seconds_count{status="200"}': 2,
  });
});

test.each([
  ["GET", "/healthz", 200],
  ["HEAD", "/readyz?verbose", 200],
  ["GET", "/ping", 200],
  ["GET", "/", 404],
  ["GET", "//", 404],
  ["GET", "/probot", 404],
  ["GET", "/diff/anything", 404],
  ["POST", "/metrics", 405],
  ["GET", "/api/github/webhooks", 405],
  ["POST", "/api/github/webhooks", 400],
])("%s %s gets %d", async (method, path, status) => {
  expect((await fetch(stack.server.url + path, { method })).status).toBe(status);
});

test.each([
  ["Probot's fallback secret", () => allowedPull().event("opened"), { secret: "development" }, 400],
  ["no pull request", () => allowedPull().event("opened", { pull_request: null }), {}, 400],
  ["a ping", () => ({ name: "ping", payload: { zen: "Hello." } }), {}, 200],
  ["an unknown event", () => ({ name: "novelty", payload: {} }), {}, 200],
])("a webhook with %s queues nothing", async (_, event, options, status) => {
  const queued = async () => (await stack.server.metrics())['wheelwatch_events_total{result="queued"}'];
  const before = await queued();
  expect((await stack.github.deliver(event(), options)).status).toBe(status);
  expect(await queued()).toBe(before);
});

test.each([
  ["declared", (bytes: Buffer) => bytes],
  ["not declared", (bytes: Buffer) => Readable.from([bytes])],
])("a body past the limit, its length %s, gets 413", async (_, asBody) => {
  const body = asBody(Buffer.alloc(limit("webhookBytes") + 1));
  const response = await fetch(stack.github.webhookUrl, { method: "POST", body, duplex: "half" } as any);
  expect([response.status, await response.text()]).toEqual([413, expect.stringContaining("past the limit of 26 MB")]);
});

test("while jobs cannot be stored, webhooks get 503 and the server is alive but not ready", async () => {
  const folder = join(stack.env.WHEELWATCH_DATA_DIR, "queue");
  const statusOf = async (path: string) => (await fetch(stack.server.url + path)).status;
  const pull = allowedPull();
  renameSync(folder, `${folder}.away`);
  const { status, answer } = await stack.github.deliver(pull.event("opened"));
  expect([status, await statusOf("/readyz"), await statusOf("/healthz")]).toEqual([503, 503, 200]);
  expect(answer).not.toContain(folder);
  renameSync(`${folder}.away`, folder);
  await stack.send(pull.event("opened"));
  expect([await statusOf("/readyz"), pull.comments.length]).toEqual([200, 1]);
});

test("the most talkative log is JSON, with no secret, payload or comment in it", async () => {
  const pull = allowedPull();
  stack.github.fail({ route: /^POST .*comments$/ });
  await stack.github.deliver(pull.event("opened"), { secret: "wrong" });
  await stack.send(pull.event("opened"));
  const { output, logs } = stack.server;
  expect(logs).toHaveLength(output.trimEnd().split("\n").length);
  const { webhookSecret, privateKey } = stack.github.app;
  for (const text of [webhookSecret, privateKey.split("\n")[2], "ghs_", "eyJ", "sha256=", pull.sha, "only_in"]) {
    expect(output).not.toContain(text);
  }
});
