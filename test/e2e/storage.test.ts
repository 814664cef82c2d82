// The built server, on a disk that is full or holds rubbish, and with credentials that change under it.
import { expect, test } from "@jest/globals";
import { execFileSync } from "node:child_process";
import { mkdirSync, openSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, sandboxEnv, scratchFolder } from "../support/sandbox.js";
import { freePort, spawnChild, until, WEBHOOK_PATH } from "../support/service.js";
import { bodies, openBump, useStacks } from "./scene.js";

const start = useStacks();
const REVIEWED = [expect.stringContaining("only_in_1.py")];

// A limit of zero on the size of files stands in for the full disk. Setting one takes `prlimit`, from util-linux.
test("a full disk makes the server unready, and ends nothing", async () => {
  const stack = await start({ serve: false });
  const [port, log] = [await freePort(), join(scratchFolder(), "log")];
  const server = spawnChild(process.execPath, [CLI, "serve"], {
    cwd: scratchFolder(),
    env: sandboxEnv({ ...stack.env, HOST: "127.0.0.1", PORT: String(port) }),
    stdio: ["ignore", openSync(log, "a"), "ignore"],
  });
  const limitFiles = (bytes: string) => execFileSync("prlimit", [`--pid=${server.pid}`, `--fsize=${bytes}:`]);
  const statusOf = async (path: string) => (await fetch(`http://127.0.0.1:${port}${path}`)).status;
  try {
    await until(() => readFileSync(log, "utf8").includes("signed in"));
    stack.github.webhookUrl = `http://127.0.0.1:${port}${WEBHOOK_PATH}`;
    const pull = openBump(stack);
    limitFiles("0");
    expect((await stack.github.deliver(pull.event("opened"))).status).toBe(503);
    expect([await statusOf("/readyz"), await statusOf("/healthz")]).toEqual([503, 200]);

    limitFiles("unlimited");
    expect(await statusOf("/readyz")).toBe(200);
    await stack.deliver(pull.event("opened"));
    await until(() => pull.comments.length > 0);
    expect(readFileSync(log, "utf8")).toMatch("a job could not be stored");
  } finally {
    server.kill("SIGKILL");
  }
});

test("rubbish in the queue's folder does not stop the start", async () => {
  const stack = await start({ serve: false });
  const queue = join(stack.env.WHEELWATCH_DATA_DIR, "queue");
  for (const name of ["a.json.tmp", "b.json", "lock-c"]) mkdirSync(join(queue, name, "inside"), { recursive: true });
  for (const name of ["set-aside", "d.json"]) writeFileSync(join(queue, name), Buffer.of(0, 255));
  await stack.serve();
  const pull = openBump(stack);
  await stack.send(pull.event("opened"));
  expect(bodies(pull)).toEqual(REVIEWED);
});

test("a cache in which every file is damaged gives the same comment", async () => {
  const stack = await start();
  const cache = join(stack.env.WHEELWATCH_DATA_DIR, "cache");
  const damages = [
    () => {},
    (path: string) => writeFileSync(path, ""),
    (path: string) => writeFileSync(path, readFileSync(path).reverse()),
    (path: string) => (rmSync(path), mkdirSync(path)),
  ];
  mkdirSync(cache, { recursive: true });
  const comments = new Set<string>();
  for (const damage of damages) {
    const names = readdirSync(cache, { recursive: true, encoding: "utf8" }).filter((name) =>
      /\.(entry|file)$/.test(name),
    );
    expect(names.length > 0).toBe(comments.size > 0);
    for (const name of names) damage(join(cache, name));
    const pull = openBump(stack);
    await stack.send(pull.event("opened"));
    expect(bodies(pull)).toEqual(REVIEWED);
    comments.add(bodies(pull)[0].replaceAll(/owner\d+|\b[\da-f]{7,}\b/g, ""));
  }
  expect(comments.size).toBe(1);
});

test("an index's token is renewed with no restart, and a list that breaks leaves the last in use", async () => {
  const stack = await start({ serve: false, index: { auth: { username: "aws", password: "first" } } });
  const [list, token] = ["indexes.json", "token"].map((name) => join(scratchFolder(), name));
  const entry = { url: stack.index.url, username: "aws", password: { file: token }, public: true };
  writeFileSync(list, JSON.stringify({ indexes: [entry] }));
  writeFileSync(token, "first\n");
  const server = await stack.serve({ WHEELWATCH_INDEXES: list });
  expect(server.output).toMatch("every installation can read the default index");

  stack.index.options.auth.password = "second";
  for (const change of [() => writeFileSync(token, "second\r\n"), () => writeFileSync(list, "indexes: [")]) {
    change();
    const pull = openBump(stack);
    await stack.send(pull.event("opened"));
    expect(bodies(pull)).toEqual(REVIEWED);
  }
  expect(server.output).toMatch("the last good index list stays in use");
});
