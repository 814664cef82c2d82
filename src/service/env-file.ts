import { access, constants, readFile, stat } from "node:fs/promises";
import { parseEnv } from "node:util";
import type { Environment } from "../index/proxy.js";
import { codeOf, WheelwatchError } from "../model/errors.js";
import { writeDurably } from "./durable-file.js";

/** In the working directory, as for every Probot app. */
export const ENV_FILE = ".env";

/** The environment, with whatever it leaves unset or empty taken from the file. */
export async function withEnvFile(env: Environment): Promise<Environment> {
  const set = Object.entries(env).filter(([, value]) => value);
  return { ...env, ...parseEnv(await readEnvFile()), ...Object.fromEntries(set) };
}

/** Adds settings at the end of the file, where they win over the empty ones of a copied example. */
export async function addToEnvFile(settings: Readonly<Record<string, string>>): Promise<void> {
  const before = (await readEnvFile()).trimEnd();
  const lines = Object.entries(settings).map(([name, value]) => `${name}=${value}\n`);
  await writeDurably(ENV_FILE, (before && `${before}\n\n`) + lines.join(""));
}

/** GitHub gives out an app's key only once, so .env must be writable before the key is requested. */
export async function checkEnvFileWritable(): Promise<void> {
  const isFolder = await stat(ENV_FILE).then(
    (file) => file.isDirectory(),
    () => false,
  );
  const isWritable = await access(".", constants.W_OK).then(
    () => true,
    () => false,
  );
  if (isWritable && !isFolder) return;
  throw new WheelwatchError(
    "config",
    `APP_ID is not set, and a new app's credentials cannot be saved in ${ENV_FILE} here`,
    {
      remedy: "Start in another folder, or set APP_ID, PRIVATE_KEY_PATH and WEBHOOK_SECRET.",
    },
  );
}

async function readEnvFile(): Promise<string> {
  try {
    return (await readFile(ENV_FILE, "utf8")).replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  } catch (error) {
    // A Python project's virtual environment is often a folder of this name.
    if (codeOf(error) === "ENOENT" || codeOf(error) === "EISDIR") return "";
    throw new WheelwatchError("config", `${ENV_FILE} cannot be read (${codeOf(error)})`, {
      remedy: "Let this user read it, or remove it.",
    });
  }
}
