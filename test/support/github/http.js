// One request's way through the stand-in: route, caller, faults, handler, reply.
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { authorize, identify } from "./access.js";
import { faultReply } from "./faults.js";
import { found, Refusal } from "./replies.js";
import { APP_ROUTES } from "./routes-app.js";
import { CHECK_ROUTES } from "./routes-checks.js";
import { FILE_ROUTES } from "./routes-files.js";
import { PULL_ROUTES } from "./routes-pulls.js";

const ROUTES = [...APP_ROUTES, ...PULL_ROUTES, ...FILE_ROUTES, ...CHECK_ROUTES].map(([route, needs, handler]) => {
  const source = route.replace(/\{(path|basehead)\}/, "(?<$1>.+)").replaceAll(/\{(\w+)\}/g, "(?<$1>[^/]+)");
  return { route, needs, handler, pattern: new RegExp(`^${source}$`) };
});

export async function handle(github, request, response) {
  const { method, headers } = request;
  const url = new URL(request.url, github.url);
  const path = url.href.startsWith(github.url) ? url.pathname.slice(github.prefix.length) : "";
  const body = await text(request);
  const entry = { method, path: decodeURIComponent(path), query: url.search, at: Date.now() };
  github.requests.push(entry);

  let faults = [];
  let reply;
  try {
    const { route, needs, handler, pattern } = found(ROUTES.find((each) => each.pattern.test(`${method} ${path}`)));
    const encoded = Object.entries(pattern.exec(`${method} ${path}`).groups ?? {});
    const params = Object.fromEntries(encoded.map(([name, value]) => [name, decodeURIComponent(value)]));
    const caller = identify(github, headers.authorization);
    Object.assign(entry, { route, login: caller.login, installation: caller.installation?.id });
    faults = github.faults.filter((fault) => fault.takes(`${method} ${entry.path}`, caller));

    reply = await suffer(faults.filter(({ when }) => when !== "after"));
    if (!reply) {
      const repo = authorize(github, caller, needs, { method, params });
      const answer = handler({ github, repo, caller, params, url, headers, body: body ? JSON.parse(body) : {} });
      reply = (await suffer(faults.filter(({ when }) => when === "after"))) ?? answer;
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    reply = error.reply;
  }
  entry.status = reply.status ?? 200;
  send(response, reply, faults);
}

async function suffer(faults) {
  for (const fault of faults) {
    if (fault.delayMs) await sleep(fault.delayMs);
    await fault.run?.();
    const reply = fault.drop || fault.hang ? { status: 0, hang: fault.hang } : faultReply(fault);
    if (reply) return reply;
  }
  return undefined;
}

function send(response, { status = 200, headers, json, bytes, hang }, faults) {
  if (hang) return;
  if (status === 0) return void response.destroy();
  const body = bytes ?? Buffer.from(json === undefined ? "" : JSON.stringify(json));
  const type = json === undefined ? {} : { "content-type": "application/json; charset=utf-8" };
  response.writeHead(status, { ...type, "content-length": body.length, ...headers });
  const broken = faults.find(({ cut, stall }) => cut || stall);
  if (broken) response.write(body.subarray(0, body.length >> 1), () => broken.cut && response.destroy());
  else response.end(body);
}
