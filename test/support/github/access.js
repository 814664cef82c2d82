// Who is calling, and whether they may.
import { verify } from "node:crypto";
import { found, Refusal } from "./replies.js";

export function identify(github, authorization) {
  const token = authorization?.replace(/^(token|bearer) /i, "");
  if (!token) return { permissions: {} };
  const caller = github.tokens.get(token);
  if (caller && (caller.expires ?? Infinity) > Date.now()) return caller;
  if (!caller && isAppJwt(github.app, token)) return { jwt: true, permissions: {} };
  throw new Refusal(401, "Bad credentials");
}

function isAppJwt(app, token) {
  const [header, claims, signature] = token.split(".");
  if (!signature) return false;
  if (!verify("RSA-SHA256", Buffer.from(`${header}.${claims}`), app.publicKey, Buffer.from(signature, "base64url"))) {
    return false;
  }
  const { iss, exp } = JSON.parse(Buffer.from(claims, "base64url").toString());
  const secondsLeft = exp - Date.now() / 1000;
  return String(iss) === String(app.id) && secondsLeft > 0 && secondsLeft <= 600;
}

/** `needs` is `anyone`, `jwt`, or the name of a repository permission. Gives the repository, if the route has one. */
export function authorize(github, caller, needs, { method, params }) {
  if (needs === "anyone") return undefined;
  if ((needs === "jwt") !== Boolean(caller.jwt)) throw new Refusal(401, "Bad credentials");
  if (needs === "jwt") return undefined;

  const repo = found(github.repositories.get(`${params.owner}/${params.repo}`.toLowerCase()));
  if (caller.installation?.suspended) throw new Refusal(403, "This installation has been suspended");
  const member = caller.login && (caller.installation ?? repo.installation) === repo.installation;
  found(member || !repo.private);
  const granted = member ? (caller.installation ?? caller).permissions[needs] : undefined;
  if (method === "GET" ? granted || !repo.private : granted === "write") {
    if (method !== "GET" && repo.archived) throw new Refusal(403, "Repository was archived so is read-only.");
    return repo;
  }
  if (!caller.login) throw new Refusal(401, "Requires authentication");
  throw new Refusal(403, `Resource not accessible by ${caller.appId ? "integration" : "personal access token"}`);
}
