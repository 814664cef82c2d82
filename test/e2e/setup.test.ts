// The first start: from no credentials to a comment, with no restart.
import { expect, test } from "@jest/globals";
import { once } from "node:events";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer, get, type ServerResponse } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { parseEnv } from "node:util";
import { ROOT, scratchFolder, wheelwatch } from "../support/sandbox.js";
import { WEBHOOK_PATH } from "../support/service.js";
import { bodies, openBump, settled, useStacks } from "./scene.js";

const start = useStacks();
const REVIEWED = [expect.stringContaining("only_in_1.py")];
const UNREGISTERED = { APP_ID: "", PRIVATE_KEY: "", WEBHOOK_SECRET: "" };

async function firstStart(env: object = {}) {
  const stack = await start({ serve: false, env: { ...UNREGISTERED, ...env } });
  const cwd = scratchFolder();
  writeFileSync(join(cwd, ".env"), readFileSync(join(ROOT, ".env.example")));
  const server = (stack.server = stack.spawn({}, { cwd }));
  const [url] = await server.until(() => /http:\S+/.exec(server.output));
  return { stack, server, cwd, url };
}

/** The page's form, as a browser would send it. */
async function formOf(response: Response) {
  const html = await response.text();
  const decode = (value = "") => value.replaceAll("&quot;", '"').replaceAll("&amp;", "&");
  const field = (name: string) => decode(new RegExp(`name="${name}" value="([^"]*)"`).exec(html)?.[1]);
  return { action: new URL(decode(/action="([^"]*)"/.exec(html)?.[1]), response.url), field };
}

/** Confirms the manifest on GitHub, and gives it with the address that the browser is sent back to. */
async function confirm(github: any, page: Response) {
  const { action, field } = await formOf(page);
  const manifest = JSON.parse(field("manifest"));
  const back = `${manifest.redirect_url}?code=${github.registerManifest(manifest)}&${action.searchParams.toString()}`;
  return { action, manifest, back };
}

test("the page leads to a private app that works at once, and after a restart", async () => {
  const { stack, server, cwd, url } = await firstStart();
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  const questions = await formOf(await fetch(url));
  const answer = (fields: object) => {
    const body = new URLSearchParams({
      state: questions.field("state"),
      address: url,
      organisation: "acme",
      ...fields,
    });
    return fetch(questions.action, { method: "POST", body });
  };
  expect([(await answer({ state: "forged" })).status, (await answer({ address: "nowhere" })).status]).toEqual([
    403, 400,
  ]);

  const { action, manifest, back } = await confirm(stack.github, await answer({}));
  expect(action.origin + action.pathname).toBe(`${stack.github.url}/organizations/acme/settings/apps/new`);
  expect(manifest).toMatchObject({ public: false, hook_attributes: { url: url + WEBHOOK_PATH } });
  expect(manifest.default_events).toEqual(["pull_request", "merge_group"]);
  expect(manifest.default_permissions).toEqual({ ...stack.github.app.permissions, merge_queues: "read" });

  const [rebound] = await once(get(url, { headers: { host: "stranger.example" } }), "response");
  expect([rebound.resume().statusCode, (await fetch(`${back}0`)).status]).toEqual([503, 403]);
  stack.github.fail({ route: "/conversions" });
  expect(await (await fetch(back)).text()).toContain("GitHub answered 502");
  const registered = await fetch(back, { redirect: "manual" });
  expect(registered.headers.get("location")).toMatch(/\/apps\/wheelwatch\/installations\/new$/);

  await server.started();
  const pull = openBump(stack);
  await stack.send(pull.event("opened"));
  expect(bodies(pull)).toEqual(REVIEWED);
  expect((await fetch(back)).status).toBe(404);
  expect(statSync(join(cwd, ".env")).mode & 0o777).toBe(0o600);
  expect(parseEnv(readFileSync(join(cwd, ".env"), "utf8"))).toMatchObject({
    APP_ID: "4242",
    WHEELWATCH_PUBLIC_URL: url,
  });

  expect(await server.stop()).toBe(0);
  const again = stack.spawn({}, { cwd });
  await again.until(() => again.output.includes("signed in to GitHub"));
});

/** A channel like smee.io's: what is posted to it goes out as server-sent events. */
async function startRelay() {
  const listeners: ServerResponse[] = [];
  const server = createServer((request, response) => {
    if (request.method === "GET") {
      listeners.push(response);
      return void response.writeHead(200, { "content-type": "text/event-stream" }).write("event: ready\ndata: {}\n\n");
    }
    void text(request).then((body) => {
      listeners.at(-1)!.write(`data: ${JSON.stringify({ ...request.headers, body: JSON.parse(body) })}\n\n`);
      response.end();
    });
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { listeners, url: `http://127.0.0.1:${(server.address() as any).port}/secret-channel` };
}

test("with a relay named, webhooks come through it, signed, and also after it drops", async () => {
  const relay = await startRelay();
  const { stack, server, url } = await firstStart({ WEBHOOK_PROXY_URL: relay.url });
  const { manifest, back } = await confirm(stack.github, await fetch(url));
  expect([manifest.hook_attributes.url, manifest.url]).toEqual([relay.url, expect.not.stringContaining("secret")]);
  await fetch(back, { redirect: "manual" });
  (await server.until(() => relay.listeners[0])).destroy();
  await server.until(() => relay.listeners[1]);

  const [forged, pull] = [openBump(stack), openBump(stack)];
  await stack.github.deliver(forged.event("opened"), { secret: "wrong" });
  await stack.deliver(pull.event("opened"));
  await settled(stack, pull);
  expect([bodies(pull), server.runs.length]).toEqual([REVIEWED, 1]);
  expect(server.output).not.toContain("secret-channel");
  expect(await server.stop()).toBe(0);
});

test("the demo prints a comment, with no account and no network", async () => {
  const { status, stdout } = await wheelwatch([], { entry: join(ROOT, "scripts/demo.js") });
  expect([status, stdout]).toEqual([0, expect.stringMatching(/^<!-- wheelwatch -->/)]);
  for (const fact of ["postbox_usage.pth", "send_all", "shop/receipts.py", "slugs"]) expect(stdout).toContain(fact);
});
