// The built server's start, stop and death.
import { expect, test } from "@jest/globals";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { killRun } from "../support/kill-run.js";
import { scratchFolder } from "../support/sandbox.js";
import { bodies, holdBack, openBump, settled, useStacks } from "./scene.js";

const start = useStacks();
const REVIEWED = [expect.stringContaining("only_in_1.py")];

function jobFiles(stack: any): string[] {
  const folder = join(stack.env.WHEELWATCH_DATA_DIR, "queue");
  return readdirSync(folder).flatMap((name) => (name.endsWith(".json") ? [join(folder, name)] : []));
}

/** A server in the middle of a run. */
async function midRun() {
  const stack = await start();
  const pull = openBump(stack);
  const { reached, release } = holdBack(stack, pull, "/compare/");
  await stack.deliver(pull.event("opened"));
  await reached;
  return { stack, pull, release };
}

test("a server that cannot start says why in one line, and exits with 2", async () => {
  const stack = await start();
  const port = new URL(stack.server.url).port;
  const refusals = [
    [{ WEBHOOK_SECRET: "" }, "WEBHOOK_SECRET is not set"],
    [{ APP_ID: "", PRIVATE_KEY: "", NODE_ENV: "production" }, "APP_ID and the private key are not set"],
    [{}, "another process is using the queue"],
    [{ PORT: port, WHEELWATCH_DATA_DIR: scratchFolder() }, "choose another PORT"],
    [{ WHEELWATCH_INDEXES: "missing.yml", WHEELWATCH_DATA_DIR: scratchFolder() }, "WHEELWATCH_INDEXES"],
  ] as const;
  for (const [env, cause] of refusals) {
    const refused = stack.spawn(env);
    expect([await refused.ended, refused.output.trimEnd().split("\n")]).toEqual([2, [expect.stringContaining(cause)]]);
  }
});

test("SIGTERM refuses new webhooks and lets the run finish; the next start asks for what was missed", async () => {
  const { stack, pull, release } = await midRun();
  const missed = openBump(stack);
  const ended = stack.server.stop();
  await stack.server.until(() => stack.server.output.includes("stopping"));
  expect((await stack.github.deliver(missed.event("opened"))).status).toBe(0);
  release();
  expect([await ended, bodies(pull), jobFiles(stack)]).toEqual([0, REVIEWED, []]);

  await stack.serve({ PORT: new URL(stack.server.url).port });
  await settled(stack, missed);
  expect(bodies(missed)).toEqual(REVIEWED);
  expect(stack.github.deliveries.filter(({ redelivery }: any) => redelivery)).toHaveLength(1);
});

test("a later signal hands the run back at once, with no try used up", async () => {
  const { stack } = await midRun();
  const insisting = setInterval(() => stack.server.stop(), 300);
  expect(await stack.server.ended.finally(() => clearInterval(insisting))).toBe(0);
  expect(stack.server.runs).toMatchObject([{ result: "interrupted" }]);
  const stored = jobFiles(stack).map((file) => JSON.parse(readFileSync(file, "utf8")).tries);
  expect(stored).toEqual([{ failures: 0, crashes: 0, started: false }]);
});

test("a job that dies with its process for the fifth time is given up, with a comment, until the next event", async () => {
  const { stack, pull } = await midRun();
  await stack.server.stop("SIGKILL");
  // The four deaths before it would take over a minute.
  const [file = ""] = jobFiles(stack);
  writeFileSync(file, readFileSync(file, "utf8").replace('"crashes":0', '"crashes":4'));
  await stack.serve();
  await stack.server.idle();
  expect(bodies(pull)).toEqual([expect.stringContaining("its worker stopped")]);
  await stack.send(pull.event("synchronize"));
  expect(bodies(pull)).toEqual(REVIEWED);
});

test("with a key that GitHub refuses, the log names the remedy and jobs are kept", async () => {
  const stack = await start({ env: { APP_ID: "1" } });
  await stack.deliver(openBump(stack).event("opened"));
  const run = await stack.server.until(() => stack.server.runs[0]);
  expect(run).toMatchObject({
    retryInMs: expect.any(Number),
    err: { message: expect.stringContaining("Check APP_ID") },
  });
});

test("through kills and failing replies, every pull request ends with one comment, of its newest head", async () => {
  const run = await killRun({ pulls: 8, pushes: 3, kills: 2, perSecond: 20 });
  expect(run.faults).toEqual([]);
  expect([run.runsKilled > 0, run.failed.github[0] > 0]).toEqual([true, true]);
});
