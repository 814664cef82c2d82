import { createPrivateKey } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Environment } from "../index/proxy.js";
import { codeOf, WheelwatchError } from "../model/errors.js";

const KEY_REMEDY = "Generate a private key on the app's settings page, and set PRIVATE_KEY_PATH to its .pem file.";

export interface AppCredentials {
  readonly appId: number;
  /** PEM. */
  readonly privateKey: string;
}

/** False on a first start, before the app is registered. */
export function hasCredentials(env: Environment): boolean {
  return Boolean(env.APP_ID || env.PRIVATE_KEY || env.PRIVATE_KEY_PATH);
}

export function readCredentials(env: Environment): AppCredentials {
  const id = env.APP_ID?.trim() ?? "";
  if (!/^[1-9]\d{0,14}$/.test(id)) {
    throw new WheelwatchError("config", id ? "APP_ID is not a number" : "APP_ID is not set", {
      remedy: 'Set it to the "App ID" on the app\'s settings page.',
    });
  }
  return { appId: Number(id), privateKey: readPrivateKey(env) };
}

function readPrivateKey({ PRIVATE_KEY: text, PRIVATE_KEY_PATH: path }: Environment): string {
  if (text) return parseKey(text, "PRIVATE_KEY");
  if (path) return parseKey(readKeyFile(path), "the file at PRIVATE_KEY_PATH");
  throw new WheelwatchError("config", "neither PRIVATE_KEY nor PRIVATE_KEY_PATH is set", { remedy: KEY_REMEDY });
}

function readKeyFile(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    // The path is left out, since people paste the key itself here.
    throw new WheelwatchError("config", `the file at PRIVATE_KEY_PATH cannot be read (${codeOf(error)})`, {
      remedy: "Set it to the path of the app's .pem file, and let this user read that file.",
    });
  }
}

/** Accepts the forms that a key takes in environment variables: base64, or PEM with `\n` or spaces as line ends. */
function parseKey(text: string, source: string): string {
  const pem = text.includes("-----") ? text : Buffer.from(text, "base64").toString();
  const [, rsa, body = ""] = /-----BEGIN (RSA )?PRIVATE KEY-----([^-]+)-----END/.exec(pem) ?? [];
  const der = Buffer.from(body.replaceAll(/\\[rn]/g, ""), "base64");
  try {
    const key = createPrivateKey({ key: der, format: "der", type: rsa ? "pkcs1" : "pkcs8" });
    if (key.asymmetricKeyType === "rsa") return key.export({ type: "pkcs8", format: "pem" }).toString();
  } catch {
    // OpenSSL's error messages are unhelpful, so the one below is thrown instead.
  }
  throw new WheelwatchError("config", `${source} does not hold an RSA private key`, { remedy: KEY_REMEDY });
}
