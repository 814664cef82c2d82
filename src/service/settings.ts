import { createHmac } from "node:crypto";
import { readApiUrl, readWebAddress } from "../config/addresses.js";
import type { Environment } from "../index/proxy.js";
import { WheelwatchError } from "../model/errors.js";
import { type AppCredentials, hasCredentials, readCredentials } from "./credentials.js";

const LOG_LEVELS = ["trace", "debug", "info", "warn", "error", "fatal", "silent"];
const BOOLEAN_WORDS = new Map([
  ["true", true],
  ["1", true],
  ["on", true],
  ["false", false],
  ["0", false],
  ["off", false],
]);
const MAX_CONCURRENCY = 256;

export type ProcessRole = "serve" | "worker";

/** The settings that are available before the app is registered. */
export interface HostSettings {
  readonly host: string;
  /** Null for a worker that answers no requests. */
  readonly port: number | null;
  readonly logLevel: string;
  /** These three have no trailing slash. */
  readonly apiUrl: string;
  readonly publicUrl: string | null;
  readonly relayUrl: string | null;
  readonly queueUrl: string | null;
  /** Zero for a server that leaves all jobs to separate workers. */
  readonly concurrency: number;
  /** In lower case; null when every account may use this instance. */
  readonly accounts: ReadonlySet<string> | null;
}

export interface Settings extends HostSettings, AppCredentials {
  /** Null for a worker, which receives no webhooks. */
  readonly webhookSecret: string | null;
  readonly links: { readonly publicUrl: string; readonly secret: string; readonly privateLinks: boolean } | null;
}

/** Throws a `config` error that names the first wrong setting and its remedy, and never its value. */
export function readServiceSettings(env: Environment, role: ProcessRole): Settings {
  const hostSettings = readHostSettings(env, role);
  if (!hasCredentials(env)) {
    throw wrong(
      "APP_ID and the private key are not set",
      "Set APP_ID, PRIVATE_KEY_PATH and WEBHOOK_SECRET. To register an app, run `npm start` in a checkout, without NODE_ENV=production.",
    );
  }
  if (role === "serve" && !env.WEBHOOK_SECRET?.trim()) {
    throw wrong(
      "WEBHOOK_SECRET is not set, so anyone could forge a webhook",
      "Set it to the webhook secret on the app's settings page.",
    );
  }
  return {
    ...hostSettings,
    ...readCredentials(env),
    webhookSecret: (role === "serve" && env.WEBHOOK_SECRET) || null,
    links: readLinks(env, hostSettings.publicUrl),
  };
}

export function readHostSettings(env: Environment, role: ProcessRole): HostSettings {
  const queueUrl = readQueueUrl(env);
  if (role === "worker" && !queueUrl) {
    throw wrong(
      "a worker needs the shared queue",
      "Set WHEELWATCH_QUEUE_URL, or run `wheelwatch serve`, which has a worker inside.",
    );
  }
  const leastConcurrency = role === "serve" && queueUrl ? 0 : 1;
  return {
    host: env.HOST || "localhost",
    port:
      role === "serve"
        ? (readNumber(env, "PORT", 0, 65_535) ?? 3000)
        : readNumber(env, "WHEELWATCH_WORKER_PORT", 0, 65_535),
    logLevel: readLogLevel(env),
    apiUrl: readApiUrl(env),
    publicUrl: readWebAddress(env, "WHEELWATCH_PUBLIC_URL"),
    relayUrl: readWebAddress(env, "WEBHOOK_PROXY_URL"),
    queueUrl,
    concurrency: readNumber(env, "WHEELWATCH_CONCURRENCY", leastConcurrency, MAX_CONCURRENCY) ?? 8,
    accounts: readAccounts(env),
  };
}

function readQueueUrl(env: Environment): string | null {
  const text = env.WHEELWATCH_QUEUE_URL?.trim();
  if (!text) return null;
  const url = URL.parse(text);
  if (url && /^rediss?:$/.test(url.protocol) && url.hostname && /^(\/\d*)?$/.test(url.pathname)) return text;
  throw wrong(
    "WHEELWATCH_QUEUE_URL is not the address of a Redis or Valkey server",
    "Write it as redis://[USER:PASSWORD@]HOST[:PORT][/DATABASE], or rediss:// for TLS, with the password percent-encoded.",
  );
}

function readNumber(env: Environment, name: string, least: number, most: number): number | null {
  const text = env[name]?.trim();
  if (!text) return null;
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw wrong(`${name} is not a whole number from ${least} to ${most}`, "Correct it, or unset it for the default.");
}

function readLogLevel(env: Environment): string {
  const level = env.LOG_LEVEL?.trim().toLowerCase() || "info";
  if (LOG_LEVELS.includes(level)) return level;
  throw wrong("LOG_LEVEL is not a log level", `Use one of ${LOG_LEVELS.join(", ")}.`);
}

function readAccounts(env: Environment): ReadonlySet<string> | null {
  const text = env.WHEELWATCH_ALLOWED_ACCOUNTS?.trim();
  if (!text) return null;
  const accounts = text.toLowerCase().match(/[^\s,]+/g);
  if (accounts?.every((account) => /^[\w.-]+$/.test(account))) return new Set(accounts);
  throw wrong(
    "WHEELWATCH_ALLOWED_ACCOUNTS is not a list of accounts",
    "List the names of organisations and users, with commas between them and no repository names.",
  );
}

function readLinks(env: Environment, publicUrl: string | null): Settings["links"] {
  const privateLinks = BOOLEAN_WORDS.get(env.WHEELWATCH_PRIVATE_LINKS?.trim().toLowerCase() || "false");
  if (privateLinks === undefined)
    throw wrong("WHEELWATCH_PRIVATE_LINKS is neither on nor off", "Set it to true or false.");
  return publicUrl ? { publicUrl, privateLinks, secret: readLinkSecret(env) } : null;
}

function readLinkSecret({ WHEELWATCH_LINK_SECRET: secret, WEBHOOK_SECRET: webhookSecret }: Environment): string {
  if (secret) return secret;
  // A separate key is derived, so that a link's signature can never be used as a webhook's signature.
  if (webhookSecret) return createHmac("sha256", webhookSecret).update("wheelwatch links").digest("hex");
  throw wrong(
    "WHEELWATCH_PUBLIC_URL is set, but there is no secret to sign links with",
    "Set WEBHOOK_SECRET or WHEELWATCH_LINK_SECRET to the value that the server has.",
  );
}

function wrong(cause: string, remedy: string): WheelwatchError {
  return new WheelwatchError("config", cause, { remedy });
}
