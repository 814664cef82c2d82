import { randomBytes } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createTokenClient, type GitHubClient } from "../../github/client.js";
import { createFetch, type Environment, readProxySettings } from "../../index/proxy.js";
import { explain } from "../../model/errors.js";
import { addToEnvFile, checkEnvFileWritable, ENV_FILE } from "../env-file.js";
import { listen, readBody, reply, route, type RouteHandler } from "../http.js";
import { createLog } from "../log.js";
import { webAddress } from "../../config/addresses.js";
import { type HostSettings, readHostSettings } from "../settings.js";
import { convertCode, type RegisteredApp } from "./conversion.js";
import { buildManifest, type WebhookAddress, registrationUrl } from "./manifest.js";
import { type Answers, failurePage, manifestPage, questionsPage, sendPage } from "./pages.js";

const LOOPBACK = /^(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/;
const FORM_BYTES = 10_000;
const STALE = "This page is from an earlier start of the server.";

type Additions = RegisteredApp["settings"];

/**
 * Guides the local user through GitHub's manifest flow, and returns the settings that it added to .env. Probot's own
 * setup page is not used, since anyone who can reach it may use it, and it sends webhooks through smee.io without
 * asking.
 */
export async function register(env: Environment): Promise<Additions> {
  const settings = readHostSettings(env, "serve");
  const client = createTokenClient({ baseUrl: settings.apiUrl, fetch: createFetch(readProxySettings(env)) });
  await checkEnvFileWritable();

  const flow = new ManifestFlow(settings.apiUrl, client, {
    reach: knownReach(settings),
    organisation: env.GH_ORG ?? "",
  });
  const server = await listen("127.0.0.1", settings.port ?? 0, flow.routes(), createLog(settings.logLevel));
  console.log(`Wheelwatch has no GitHub App yet. To register one, open ${server.url}`);
  const additions = await flow.finished;
  // Browsers keep spare connections open, so they must be cut for the server to close.
  const closed = server.close();
  server.interrupt();
  await closed;
  console.log(`The app is registered, and its credentials are in ${ENV_FILE}.`);
  return { ...additions, PORT: String(server.port) };
}

function knownReach({ relayUrl, publicUrl }: HostSettings): WebhookAddress | null {
  if (relayUrl) return { setting: "WEBHOOK_PROXY_URL", url: relayUrl };
  return publicUrl ? { setting: "WHEELWATCH_PUBLIC_URL", url: publicUrl } : null;
}

class ManifestFlow {
  readonly finished: Promise<Additions>;
  /** Proves that a form or a callback began on our page, and not on a site that wants its own app installed. */
  readonly #state = randomBytes(16).toString("hex");
  readonly #apiUrl: string;
  readonly #client: GitHubClient;
  #answers: Answers;
  /** The registered app is kept, so that reloading the page can still save it if the first write failed. */
  #app: RegisteredApp | undefined;
  #finish: (additions: Additions) => void = () => {};

  constructor(apiUrl: string, client: GitHubClient, answers: Answers) {
    this.finished = new Promise((resolve) => (this.#finish = resolve));
    this.#apiUrl = apiUrl;
    this.#client = client;
    this.#answers = answers;
  }

  routes(): RouteHandler[] {
    return [
      refuseNonLocal,
      route("GET", "/", (request, response) => this.#show(request, response)),
      route("GET", "/edit", (_, response) => sendPage(response, 200, questionsPage(this.#answers, this.#state))),
      route("POST", "/answers", (request, response) => this.#takeAnswers(request, response)),
      route("GET", "/registered", (request, response) => this.#takeCode(request, response)),
    ];
  }

  async #show(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { reach, organisation } = this.#answers;
    if (!reach) return sendPage(response, 200, questionsPage(this.#answers, this.#state));
    const manifest = await buildManifest(reach, `http://${request.headers.host}/registered`);
    const action = registrationUrl(this.#apiUrl, organisation, this.#state);
    sendPage(response, 200, manifestPage(reach, organisation, action, manifest));
  }

  async #takeAnswers(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const form = new URLSearchParams((await readBody(request, FORM_BYTES)) ?? "");
    if (form.get("state") !== this.#state) return sendPage(response, 403, failurePage(STALE));
    const url = webAddress(form.get("address") ?? "");
    const organisation = form.get("organisation")?.trim() ?? "";
    if (!url) {
      const problem = "Write the address as https://HOST or https://HOST/PATH.";
      return sendPage(response, 400, questionsPage({ reach: null, organisation }, this.#state, problem));
    }
    const setting = form.has("relay") ? "WEBHOOK_PROXY_URL" : "WHEELWATCH_PUBLIC_URL";
    this.#answers = { reach: { setting, url }, organisation };
    response.writeHead(303, { location: "/" }).end();
  }

  async #takeCode(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const query = new URL(request.url ?? "", "http://localhost").searchParams;
    const code = query.get("code");
    const { reach } = this.#answers;
    if (!code || !reach || query.get("state") !== this.#state) return sendPage(response, 403, failurePage(STALE));
    try {
      this.#app ??= await convertCode(this.#client, code);
      const additions = { ...this.#app.settings, [reach.setting]: reach.url };
      await addToEnvFile(additions);
      response.writeHead(303, { location: this.#app.installUrl }).end(() => this.#finish(additions));
    } catch (error) {
      sendPage(response, 502, failurePage(`The app's credentials were not saved: ${explain(error)}`));
    }
  }
}

/** Refuses requests that came through a proxy or under another host name (DNS rebinding), since they are not local. */
const refuseNonLocal: RouteHandler = async ({ headers }, response) => {
  if (LOOPBACK.test(headers.host ?? "") && !headers["x-forwarded-for"] && !headers.forwarded) return false;
  reply(response, 503, "Wheelwatch is not set up yet. Open it at localhost, on its own machine.");
  return true;
};
