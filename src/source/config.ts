import { readFile } from "node:fs/promises";
import { baseUrl } from "../index/config.js";
import type { Environment } from "../index/proxy.js";
import { codeOf, WheelwatchError } from "../model/errors.js";
import { fieldsOf, listOf, parseJson } from "../model/json.js";
import { packageFile } from "../model/package-file.js";
import { decodeText } from "../python/encoding.js";

export interface SourceConfig {
  /** The GitHub API from which packages' source is read. Null when reading source is turned off. */
  readonly api: SourceApi | null;
  /** Sigstore's trusted root, as JSON. */
  readonly trustedRoot: string;
}

export interface SourceApi {
  /** The URL ends in a slash. */
  readonly url: string;
  /** Whether this API also hosts the repositories under review, so that their tokens may be sent to it. */
  readonly isOwnHost: boolean;
  /** A token that the operator gave for reading source, and for nothing else. */
  readonly token: string | undefined;
}

const GITHUB_COM = "https://api.github.com/";
const SHIPPED_ROOT = packageFile("dist/assets/trusted-root.json");

export async function readSourceConfig(env: Environment): Promise<SourceConfig> {
  return { api: sourceApi(env), trustedRoot: await readTrustedRoot(env.WHEELWATCH_SIGSTORE_ROOT?.trim()) };
}

function sourceApi(env: Environment): SourceApi | null {
  const ownUrl = ownApiUrl(env);
  // Whoever runs an Enterprise Server has not agreed to requests to github.com.
  const value = env.WHEELWATCH_SOURCE_URL?.trim() || (ownUrl === GITHUB_COM ? GITHUB_COM : "off");
  if (value.toLowerCase() === "off") return null;
  const url = baseUrl(value);
  if (url === null || value.includes("@")) {
    throw new WheelwatchError("config", "WHEELWATCH_SOURCE_URL is neither `off` nor the address of a GitHub API", {
      remedy: "Write it as https://api.github.com, and put any token in WHEELWATCH_SOURCE_TOKEN.",
    });
  }
  return { url, isOwnHost: url === ownUrl, token: env.WHEELWATCH_SOURCE_TOKEN?.trim() || undefined };
}

function ownApiUrl({ GITHUB_API_URL, GHE_HOST, GHE_PROTOCOL }: Environment): string | null {
  return baseUrl(GITHUB_API_URL || (GHE_HOST ? `${GHE_PROTOCOL || "https"}://${GHE_HOST}/api/v3` : GITHUB_COM));
}

async function readTrustedRoot(path: string | undefined): Promise<string> {
  if (!path) return readFile(SHIPPED_ROOT, "utf8");
  const configError = (what: string) =>
    new WheelwatchError("config", `the file that WHEELWATCH_SIGSTORE_ROOT names ${what}`, {
      remedy: "Set it to the path of Sigstore's trusted_root.json, or unset it.",
    });
  const bytes = await readFile(path).catch((error: unknown) => {
    throw configError(`cannot be read (${codeOf(error)})`);
  });
  const text = decodeText(bytes);
  if (listOf(fieldsOf(parseJson(text)).certificateAuthorities).length === 0) throw configError("is no trusted root");
  return text;
}
