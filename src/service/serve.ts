import { setFlagsFromString } from "node:v8";
import type { Logger } from "pino";
import { createFetch, type Environment, readProxySettings } from "../index/proxy.js";
import { hasCredentials } from "./credentials.js";
import { withEnvFile } from "./env-file.js";
import { createLog } from "./log.js";
import { runService } from "./service.js";
import { readServiceSettings, type ProcessRole } from "./settings.js";

/** How long runs may go on after SIGTERM. Kubernetes kills at 30 s. */
const DRAIN_MS = 20_000;
/** How long interrupted runs have to hand their jobs back. */
const INTERRUPT_GRACE_MS = 5_000;

/** The GitHub App, with a worker inside. Resolves once it has stopped; a wrong setting is a `config` error. */
export async function serve(processEnv: Environment): Promise<void> {
  const env = await withEnvFile(processEnv);
  // Setup is skipped in production, since nobody can open a container's localhost, and its .env would not persist.
  if (hasCredentials(env) || env.NODE_ENV === "production") return run(env, "serve");
  const { register } = await import("./setup/register.js");
  return run({ ...env, ...(await register(env)) }, "serve");
}

/** A worker alone, on the shared queue. */
export async function work(processEnv: Environment): Promise<void> {
  return run(await withEnvFile(processEnv), "worker");
}

async function run(env: Environment, role: ProcessRole): Promise<void> {
  const settings = readServiceSettings(env, role);
  // On a large machine V8 lets a heap reach four times its live size before it collects. Twice is enough.
  setFlagsFromString("--heap-growing-percent=100");
  const log = createLog(settings.logLevel);
  const fetch = createFetch(readProxySettings(env));
  await runService({ env, settings, fetch, log, ...watchSignals(log) });
  log.info("stopped");
}

/** The first signal lets running jobs finish. A second signal, or the end of `DRAIN_MS`, interrupts them. */
function watchSignals(log: Logger): { readonly stopping: AbortSignal; readonly interrupted: AbortSignal } {
  const stopping = new AbortController();
  const interrupted = new AbortController();
  let firstAt = Infinity;
  const interrupt = () => {
    interrupted.abort();
    setTimeout(() => {
      log.warn("exiting with work under way; its jobs are stored");
      process.exit();
    }, INTERRUPT_GRACE_MS).unref();
  };
  const stop = () => {
    // Under npm one Ctrl-C arrives twice: once from the terminal, and once forwarded by npm.
    if (performance.now() - firstAt > 500) return interrupt();
    if (stopping.signal.aborted) return;
    firstAt = performance.now();
    stopping.abort();
    setTimeout(interrupt, DRAIN_MS).unref();
  };
  process.on("SIGTERM", stop).on("SIGINT", stop);
  return { stopping: stopping.signal, interrupted: interrupted.signal };
}
