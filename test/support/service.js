// Runs the built server as a real process, against the stand-ins for GitHub and the index.
//
//   const stack = await startStack({ files: [buildWheel({ version: "1.0" }), buildWheel({ version: "2.0" })] });
//   const pull = stack.github.createRepository("acme/shop", { "requirements.txt": "demo==1.0\n" })
//     .openPull({ "requirements.txt": "demo==2.0\n" });
//   await stack.send(pull.event("opened"));                 // resolves when the job has ended
//   console.log(pull.comments[0].body);
//   await stack.close();
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { startGitHub } from "./github/server.js";
import { startIndex } from "./index-server.js";
import { CLI, sandboxEnv, scratchFolder } from "./sandbox.js";

export const WEBHOOK_PATH = "/api/github/webhooks";

/** Gives the first truthy result of `check`. `what` is text, or a function that gives it, for the error. */
export async function until(check, what = String(check), timeoutMs = 90_000) {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(25)) {
    const result = await check();
    if (result) return result;
  }
  throw new Error(`gave up waiting for ${typeof what === "function" ? what() : what}`);
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

const children = new Set();
process.on("exit", () => children.forEach((child) => child.kill("SIGKILL")));

/** Spawns a program that will not outlive this process. */
export function spawnChild(program, args, options) {
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"], ...options });
  children.add(child);
  return child.on("close", () => children.delete(child));
}

/** One `wheelwatch serve` or `wheelwatch worker`. */
export class Service {
  /** Its JSON log lines, parsed. */
  logs = [];
  /** All that it printed, on both streams. */
  output = "";
  /** Its exit status or the signal that killed it, once it has ended. */
  status;

  constructor({ command = "serve", env = {}, cwd = scratchFolder(), entry = CLI } = {}) {
    const listening = { HOST: "127.0.0.1", PORT: "0", WHEELWATCH_WORKER_PORT: "0" };
    this.child = spawnChild(process.execPath, [entry, command], { cwd, env: sandboxEnv({ ...listening, ...env }) });
    this.child.stderr.on("data", (text) => (this.output += text));
    createInterface({ input: this.child.stdout }).on("line", (line) => {
      this.output += `${line}\n`;
      if (line.startsWith("{")) this.logs.push(JSON.parse(line));
    });
    this.ended = once(this.child, "close").then(([code, signal]) => (this.status = code ?? signal));
  }

  /** Waits for something that the process must do while it lives. */
  until(check, timeoutMs) {
    const report = () => `${String(check)}. The process printed:\n${this.output.slice(-4000)}`;
    const alive = async () => {
      const result = await check();
      if (!result && this.status !== undefined) throw new Error(`it ended with ${this.status} before ${report()}`);
      return result;
    };
    return until(alive, report, timeoutMs);
  }

  async started() {
    this.url = (await this.until(() => this.logs.find(({ msg }) => msg === "started"))).url;
    return this;
  }

  /** Its log line for each run of a job: `{ job, result, retryInMs }`. */
  get runs() {
    return this.logs.filter(({ msg }) => msg === "ran a job");
  }

  /** By name, with labels as Prometheus writes them. */
  async metrics() {
    const text = await (await fetch(`${this.url}/metrics`)).text();
    return Object.fromEntries([...text.matchAll(/^([^#\s]\S*) (\S+)$/gm)].map(([, name, value]) => [name, +value]));
  }

  /** How many jobs the queue holds in these states. */
  async jobs(states = ["waiting", "delayed", "running"]) {
    const metrics = await this.metrics();
    return states.reduce((sum, state) => sum + metrics[`wheelwatch_jobs{state="${state}"}`], 0);
  }

  idle(timeoutMs) {
    return this.until(async () => (await this.jobs()) === 0, timeoutMs);
  }

  stop(signal = "SIGTERM") {
    this.child.kill(signal);
    return this.ended;
  }
}

/**
 * Starts both stand-ins and, unless `serve` is false, a server. `index` and `github` are the stand-ins' options, `env`
 * holds more settings, and `entry` is the command to run in place of this checkout's.
 */
export async function startStack({ files = [], env = {}, serve = true, entry, ...options } = {}) {
  const [github, index] = await Promise.all([startGitHub(options.github), startIndex({ files, ...options.index })]);
  const services = [];
  const stack = {
    github,
    index,
    /** What every process of the stack starts with. */
    env: {
      ...github.env,
      WHEELWATCH_INDEX_URL: index.url,
      WHEELWATCH_OSV_URL: index.osvUrl,
      WHEELWATCH_DATA_DIR: scratchFolder(),
      ...env,
    },
    /** The server that was started last. */
    server: undefined,

    /** Starts a process, and does not wait for it. */
    spawn(moreEnv = {}, { command, cwd } = {}) {
      services.push(new Service({ command, cwd, entry, env: { ...stack.env, ...moreEnv } }));
      return services.at(-1);
    },
    /** Starts a server, and points GitHub's webhooks at it. */
    async serve(moreEnv = {}) {
      stack.server = await stack.spawn(moreEnv).started();
      github.webhookUrl = stack.server.url + WEBHOOK_PATH;
      return stack.server;
    },
    work: (moreEnv) => stack.spawn(moreEnv, { command: "worker" }).started(),

    /** Delivers a webhook, which must be acknowledged. */
    async deliver(event) {
      const { status, answer } = await github.deliver(event);
      if (status !== 200) throw new Error(`the webhook got ${status}: ${answer}`);
    },
    /** Delivers webhooks, and waits until no job is left. */
    async send(...events) {
      for (const event of events) await stack.deliver(event);
      await stack.server.idle();
    },
    async close() {
      await Promise.all(services.map((service) => service.stop("SIGKILL")));
      await Promise.all([github.close(), index.close()]);
    },
  };
  try {
    if (serve) await stack.serve();
  } catch (error) {
    await stack.close();
    throw error;
  }
  return stack;
}
