import type { Environment } from "../index/proxy.js";
import { WheelwatchError } from "../model/errors.js";

/** The root of GitHub's API, without a trailing slash. */
export function readApiUrl(env: Environment): string {
  return readWebAddress(env, "GITHUB_API_URL") ?? enterpriseApiUrl(env) ?? "https://api.github.com";
}

/** Returns an http or https base URL without its trailing slash, or null when the text is not one. */
export function webAddress(text: string): string | null {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search || url.hash) return null;
  return url.origin + url.pathname.replace(/\/$/, "");
}

export function readWebAddress(env: Environment, name: string): string | null {
  const text = env[name];
  if (!text) return null;
  const address = webAddress(text);
  if (address) return address;
  throw new WheelwatchError("config", `${name} is not a web address`, {
    remedy: "Write it as https://HOST or https://HOST/PATH, with no password or query.",
  });
}

function enterpriseApiUrl(env: Environment): string | null {
  if (!env.GHE_HOST) return null;
  const address = !env.GHE_HOST.includes("/") && webAddress(`${env.GHE_PROTOCOL || "https"}://${env.GHE_HOST}/api/v3`);
  if (address) return address;
  throw new WheelwatchError("config", "GHE_HOST and GHE_PROTOCOL do not make an address", {
    remedy: "Set GHE_HOST to a host name such as github.example.com, or GITHUB_API_URL to the API's root.",
  });
}
