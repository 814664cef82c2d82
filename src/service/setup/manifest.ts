import { readFile } from "node:fs/promises";
import { parse } from "yaml";
import { z } from "zod";
import { packageFile } from "../../model/package-file.js";
import { WEBHOOK_PATH } from "../webhooks.js";

const APP_FILE = packageFile("app.yml");

/** How GitHub reaches the server: at an address of its own, or through a relay's channel. */
export interface WebhookAddress {
  readonly setting: "WHEELWATCH_PUBLIC_URL" | "WEBHOOK_PROXY_URL";
  readonly url: string;
}

/** app.yml, with the addresses that only this instance knows. */
export async function buildManifest(reach: WebhookAddress, redirectUrl: string): Promise<object> {
  const app = z.looseObject({}).parse(parse(await readFile(APP_FILE, "utf8")));
  const url = reach.setting === "WEBHOOK_PROXY_URL" ? reach.url : reach.url + WEBHOOK_PATH;
  // The home page is public, and a relay's channel must not be.
  return { url: new URL(reach.url).origin, ...app, hook_attributes: { url, active: true }, redirect_url: redirectUrl };
}

/** The page of GitHub that takes a manifest. */
export function registrationUrl(apiUrl: string, organisation: string, state: string): string {
  const api = new URL(apiUrl);
  // Enterprise Server has its API under /api/v3; github.com and ghe.com have it on a host of its own.
  const site = api.pathname === "/" ? api.origin.replace("//api.", "//") : api.origin;
  const owner = organisation && `/organizations/${encodeURIComponent(organisation)}`;
  return `${site}${owner}/settings/apps/new?state=${state}`;
}
