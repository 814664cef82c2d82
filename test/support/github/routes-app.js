// The app itself: its tokens, its registration, and its webhook deliveries.
import { found, link, pageSize, Refusal } from "./replies.js";
import * as shape from "./shapes.js";

const HOUR_MS = 3_600_000;

export const APP_ROUTES = [
  ["GET /app", "jwt", ({ github }) => ({ json: shape.app(github) })],
  ["GET /user", "anyone", currentUser],
  ["POST /graphql", "anyone", viewer],
  ["POST /app/installations/{installation_id}/access_tokens", "jwt", mintToken],
  ["GET /app/hook/deliveries", "jwt", listDeliveries],
  ["POST /app/hook/deliveries/{delivery_id}/attempts", "jwt", redeliver],
  ["POST /app-manifests/{code}/conversions", "anyone", convertManifest],
];

function currentUser({ github, caller }) {
  if (!caller.login) throw new Refusal(401, "Requires authentication");
  if (caller.appId) throw new Refusal(403, "Resource not accessible by integration");
  return { json: shape.profile(github.user(caller.login)) };
}

/** The one query that is known here. */
function viewer({ caller, body }) {
  if (!caller.login) throw new Refusal(401, "Requires authentication");
  const isKnown = body.query?.replaceAll(/\s/g, "") === "{viewer{login}}";
  return { json: isKnown ? { data: { viewer: { login: caller.login } } } : { errors: [{ message: "Parse error" }] } };
}

function mintToken({ github, params }) {
  const installation = found(
    [...github.installations.values()].find(({ id }) => id === Number(params.installation_id)),
  );
  if (installation.suspended) throw new Refusal(403, "This installation has been suspended");
  const expires = Date.now() + HOUR_MS;
  const token = github.installationToken(installation, expires);
  const { permissions } = installation;
  return {
    status: 201,
    json: { token, expires_at: new Date(expires).toISOString(), permissions, repository_selection: "all" },
  };
}

function listDeliveries({ github, url }) {
  const { cursor, status } = Object.fromEntries(url.searchParams);
  // A delivery that was never answered has status code 0, which neither filter takes.
  const [least, most] = { success: [200, 399], failure: [400, 599] }[status] ?? [0, 599];
  const rows = github.deliveries
    .filter(({ id, status: code }) => code >= least && code <= most && (!cursor || id < BigInt(cursor)))
    .toReversed();
  const page = rows.slice(0, pageSize(url));
  const text = JSON.stringify(page.map(deliveryRow)).replaceAll(/"id":"(\d+)"/g, '"id":$1');
  const more = rows.length > page.length && link(url, "cursor", page.at(-1).id);
  return { bytes: Buffer.from(text), headers: { "content-type": "application/json; charset=utf-8", ...more } };
}

function deliveryRow({ id, guid, at, redelivery, ms, status, event: { name, payload } }) {
  const failure = status ? `Invalid HTTP Response: ${status}` : "failed to connect to host";
  return {
    id: String(id),
    guid,
    delivered_at: new Date(at).toISOString(),
    redelivery,
    duration: ms / 1000,
    status: status >= 200 && status < 300 ? "OK" : failure,
    status_code: status,
    event: name,
    action: payload.action ?? null,
    installation_id: payload.installation?.id ?? null,
    repository_id: payload.repository?.id ?? null,
  };
}

function redeliver({ github, params }) {
  const { event, guid } = found(github.deliveries.find(({ id }) => String(id) === params.delivery_id));
  void github.deliver(event, { guid });
  return { status: 202, json: {} };
}

function convertManifest({ github, params }) {
  found(github.manifests.delete(params.code));
  const { privateKey: pem, webhookSecret: webhook_secret } = github.app;
  const secrets = { pem, webhook_secret, client_id: "Iv1.standin", client_secret: "stand-in-client-secret" };
  return { status: 201, json: { ...shape.app(github), ...secrets } };
}
