// A stateful stand-in for GitHub on loopback, with its real limits, signed webhooks and faults to order.
//
//   const github = await startGitHub();                     // start the server with `github.env`
//   github.webhookUrl = `${server}/api/github/webhooks`;
//   const repo = github.createRepository("acme/shop", { "requirements.txt": "demo==1.0\n" });
//   const pull = repo.openPull({ "requirements.txt": "demo==2.0\n" });
//   github.fail({ route: /^POST .*comments$/, when: "after" });      // see faults.js
//   await github.deliver(pull.event("opened"));             // then watch `pull.comments` and `pull.checkRuns`
import { createHmac, generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { createFault } from "./faults.js";
import { handle } from "./http.js";
import { Repository } from "./repository.js";

const PERMISSIONS = { metadata: "read", contents: "read", pull_requests: "write", checks: "write" };
const ACTIONS_APP_ID = 15_368;
const DELIVERY_TIMEOUT_MS = 10_000;

let keys;

/** Made on first use, since it takes a while. */
function keyPair() {
  return (keys ??= generateKeyPairSync("rsa", {
    modulusLength: 2048,
    publicKeyEncoding: { type: "spki", format: "pem" },
    privateKeyEncoding: { type: "pkcs1", format: "pem" },
  }));
}

/** `prefix` is "/api/v3" for GitHub Enterprise Server. `treeEntries` is where tree listings are truncated. */
export async function startGitHub({ prefix = "", treeEntries = 100_000 } = {}) {
  const server = createServer((request, response) => {
    // A client that was killed leaves a request half sent. Anything else is a fault of the stand-in.
    handle(github, request, response).catch((error) => {
      if (error.code !== "ECONNRESET") throw error;
    });
  });
  server.keepAliveTimeout = 60_000;
  await once(server.listen(0, "127.0.0.1"), "listening");
  const github = new GitHub(server, prefix, treeEntries);
  return github;
}

class GitHub {
  /** Where `deliver` sends webhooks. */
  webhookUrl;
  /** `{ method, path, query, route, status, at, login, installation }`, in order of arrival. */
  requests = [];
  /** Every attempt: `{ id, guid, event, status, ms, at, redelivery }`. */
  deliveries = [];
  faults = [];
  repositories = new Map();
  /** By account: `{ id, permissions, suspended }`, which a test may change. */
  installations = new Map();
  tokens = new Map();
  manifests = new Map();
  archives = new Map();
  app = {
    id: 4242,
    slug: "wheelwatch",
    webhookSecret: "stand-in-webhook-secret",
    permissions: PERMISSIONS,
    get privateKey() {
      return keyPair().privateKey;
    },
    get publicKey() {
      return keyPair().publicKey;
    },
  };
  #users = new Map();
  #lastId = 1000;
  #server;

  constructor(server, prefix, treeEntries) {
    this.#server = server;
    Object.assign(this, { prefix, treeEntries, url: `http://127.0.0.1:${server.address().port}${prefix}` });
  }

  /** What the server needs in order to run as this app. */
  get env() {
    const { id, privateKey, webhookSecret } = this.app;
    return { GITHUB_API_URL: this.url, APP_ID: String(id), PRIVATE_KEY: privateKey, WEBHOOK_SECRET: webhookSecret };
  }

  /** The requests that could have changed a repository. */
  get writes() {
    return this.requests.filter(({ method, path }) => method !== "GET" && path.startsWith("/repos/"));
  }

  nextId() {
    return ++this.#lastId;
  }

  user(login) {
    const type = login.endsWith("[bot]") ? "Bot" : "User";
    if (!this.#users.has(login)) this.#users.set(login, { id: this.nextId(), login, type });
    return this.#users.get(login);
  }

  /** `files` maps paths to contents, and `options` may say `private`. Each owner has one installation. */
  createRepository(fullName, files = {}, options = {}) {
    const [owner] = fullName.split("/");
    if (!this.installations.has(owner)) {
      this.installations.set(owner, { id: this.nextId(), permissions: { ...PERMISSIONS }, suspended: false });
    }
    const repo = new Repository(this, fullName, files, { installation: this.installations.get(owner), ...options });
    this.repositories.set(fullName.toLowerCase(), repo);
    return repo;
  }

  installationToken(installation, expires = Infinity) {
    return this.#issue("ghs", { login: `${this.app.slug}[bot]`, appId: this.app.id, installation, expires });
  }

  /** A person's token. */
  userToken(login, permissions = {}) {
    return this.#issue("ghp", { login, permissions: { ...PERMISSIONS, ...permissions } });
  }

  /** A workflow's `GITHUB_TOKEN`. On a fork it has `{ pull_requests: "read" }`. */
  actionsToken(permissions = {}) {
    const caller = { login: "github-actions[bot]", appId: ACTIONS_APP_ID };
    return this.#issue("ghs", { ...caller, permissions: { ...PERMISSIONS, checks: undefined, ...permissions } });
  }

  #issue(kind, caller) {
    const token = `${kind}_${randomUUID().replaceAll("-", "")}`;
    this.tokens.set(token, caller);
    return token;
  }

  /** What happens when a person confirms a manifest in the browser. Gives the code that they are sent back with. */
  registerManifest(manifest) {
    if (!manifest.url) throw new Error("a manifest needs a url");
    const code = randomUUID();
    this.manifests.set(code, manifest);
    this.webhookUrl = manifest.hook_attributes?.url;
    return code;
  }

  /** Adds a fault. The result counts its `hits`, and has `stop()`. */
  fail(options = {}) {
    this.faults.push(createFault(options));
    return this.faults.at(-1);
  }

  /** An event as the request that carries it. */
  signed(event, guid = randomUUID(), secret = this.app.webhookSecret) {
    const body = JSON.stringify(event.payload);
    const headers = {
      "content-type": "application/json",
      "x-github-event": event.name,
      "x-github-delivery": guid,
      "x-hub-signature-256": `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`,
    };
    return { headers, body };
  }

  /** Sends a signed webhook once, and gives the delivery. Its `status` is 0 when no answer came. */
  async deliver(event, { url = this.webhookUrl, secret = this.app.webhookSecret, guid } = {}) {
    const delivery = { guid: guid ?? randomUUID(), redelivery: Boolean(guid), event, at: Date.now(), status: 0 };
    const { headers, body } = this.signed(event, delivery.guid, secret);
    const start = performance.now();
    try {
      const response = await fetch(url, {
        method: "POST",
        headers,
        body,
        signal: AbortSignal.timeout(DELIVERY_TIMEOUT_MS),
      });
      Object.assign(delivery, { status: response.status, answer: await response.text() });
    } catch (error) {
      delivery.answer = error.message;
    }
    // Real ids are past the integers that a double holds exactly.
    Object.assign(delivery, { id: 2n ** 61n + BigInt(this.nextId()), ms: performance.now() - start });
    this.deliveries.push(delivery);
    return delivery;
  }

  async close() {
    const closed = once(this.#server.close(), "close");
    this.#server.closeAllConnections();
    await closed;
  }
}
