import { z } from "zod";
import type { GitHubClient } from "../../github/client.js";
import { githubError } from "../../github/errors.js";
import { idSchema } from "../../github/ids.js";
import { WheelwatchError } from "../../model/errors.js";
import { limit } from "../../model/limits.js";

const appSchema = z.object({
  id: idSchema,
  pem: z.string(),
  // It is written into .env as it is.
  webhook_secret: z.string().regex(/^[\w+/=.-]+$/),
  html_url: z.url({ protocol: /^https?$/ }),
});

export interface RegisteredApp {
  /** Each value is on one line and unquoted, the form that Node, Docker and Compose all read the same way. */
  readonly settings: Readonly<Record<string, string>>;
  readonly installUrl: string;
}

/** Exchanges the code from GitHub's redirect for the new app's credentials. A code works only once. */
export async function convertCode(client: GitHubClient, code: string): Promise<RegisteredApp> {
  const request = { signal: AbortSignal.timeout(limit("silenceSeconds") * 1000) };
  const { data } = await client.request("POST /app-manifests/{code}/conversions", { code, request }).catch((error) => {
    throw githubError(error);
  });
  const app = appSchema.safeParse(data).data;
  if (!app) {
    throw new WheelwatchError("bad-reply", "GitHub's answer lacks the app's id, key or webhook secret", {
      remedy: "Take them from the app's settings page, and put them in .env yourself.",
    });
  }
  return {
    settings: {
      APP_ID: String(app.id),
      PRIVATE_KEY: Buffer.from(app.pem).toString("base64"),
      WEBHOOK_SECRET: app.webhook_secret,
    },
    installUrl: `${app.html_url}/installations/new`,
  };
}
