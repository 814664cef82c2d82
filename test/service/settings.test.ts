import { expect, test } from "@jest/globals";
import { generateKeyPairSync } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { explain } from "../../src/model/errors.js";
import { readServiceSettings } from "../../src/service/settings.js";
import { scratchFolder } from "../support/sandbox.js";

const { privateKey: key, publicKey } = generateKeyPairSync("rsa", { modulusLength: 1024 });
const pkcs1 = key.export({ type: "pkcs1", format: "pem" }).toString();
const pkcs8 = key.export({ type: "pkcs8", format: "pem" }).toString();
const ecKey = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({ type: "pkcs8", format: "pem" });
const APP = { APP_ID: "12", PRIVATE_KEY: pkcs1, WEBHOOK_SECRET: "hunter2" };
const QUEUE = { WHEELWATCH_QUEUE_URL: "rediss://:hunter2@queue.example:6380/2" };
const PUBLIC = { WHEELWATCH_PUBLIC_URL: "https://example.com/bot/" };

const read = (env: object, role: any = "serve") => readServiceSettings({ ...APP, ...env }, role);

function refusal(env: object, role?: string): string {
  try {
    read(env, role);
  } catch (error: any) {
    if (error.code !== "config" || !error.remedy) throw error;
    return explain(error);
  }
  return "accepted";
}

test.each([
  [{}, { appId: 12, host: "localhost", port: 3000, apiUrl: "https://api.github.com", links: null, concurrency: 8 }],
  [
    { PORT: "", LOG_LEVEL: "", WHEELWATCH_QUEUE_URL: "" },
    { port: 3000, logLevel: "info", queueUrl: null },
  ],
  [{ GHE_HOST: "git.example.com" }, { apiUrl: "https://git.example.com/api/v3" }],
  [{ GHE_HOST: "git.example.com:8080", GHE_PROTOCOL: "http" }, { apiUrl: "http://git.example.com:8080/api/v3" }],
  [
    { GHE_HOST: "git.example.com", GITHUB_API_URL: "https://api.acme.ghe.com/" },
    { apiUrl: "https://api.acme.ghe.com" },
  ],
  [{ WHEELWATCH_ALLOWED_ACCOUNTS: "Acme, octo-cat" }, { accounts: new Set(["acme", "octo-cat"]) }],
  [{ ...QUEUE, WHEELWATCH_CONCURRENCY: "0" }, { concurrency: 0 }],
  [PUBLIC, { links: { publicUrl: "https://example.com/bot", privateLinks: false } }],
  [
    { ...PUBLIC, WHEELWATCH_LINK_SECRET: "other", WHEELWATCH_PRIVATE_LINKS: "true" },
    { links: { secret: "other", privateLinks: true } },
  ],
])("%j is read", (env, expected) => {
  expect(read(env)).toMatchObject(expected);
});

test.each([
  [{ WEBHOOK_SECRET: "" }, "WEBHOOK_SECRET is not set"],
  [{ WEBHOOK_SECRET: " " }, "WEBHOOK_SECRET is not set"],
  [{ WEBHOOK_SECRET: "", PRIVATE_KEY: "" }, "WEBHOOK_SECRET is not set"],
  [{ WEBHOOK_SECRET: "", APP_ID: "" }, "WEBHOOK_SECRET is not set"],
  [{ APP_ID: "", PRIVATE_KEY: "" }, "APP_ID and the private key are not set"],
  [{ APP_ID: "" }, "APP_ID is not set"],
  [{ APP_ID: "Iv1.hunter2" }, "APP_ID is not a number"],
  [{ PRIVATE_KEY: "" }, "neither PRIVATE_KEY nor PRIVATE_KEY_PATH"],
  [{ PRIVATE_KEY: "hunter2" }, "PRIVATE_KEY does not hold an RSA private key"],
  [{ PRIVATE_KEY: pkcs1.slice(0, 300) }, "PRIVATE_KEY does not hold"],
  [{ PRIVATE_KEY: ecKey }, "PRIVATE_KEY does not hold"],
  [{ PRIVATE_KEY: publicKey.export({ type: "spki", format: "pem" }) }, "PRIVATE_KEY does not hold"],
  [{ PRIVATE_KEY: "", PRIVATE_KEY_PATH: "hunter2.pem" }, "PRIVATE_KEY_PATH cannot be read (ENOENT)"],
  [{ PORT: "70000" }, "PORT is not a whole number from 0 to 65535"],
  [{ PORT: "80a" }, "PORT is not a whole number"],
  [{ LOG_LEVEL: "loud" }, "LOG_LEVEL is not a log level"],
  [{ GHE_HOST: "https://git.example.com" }, "GHE_HOST"],
  [{ GITHUB_API_URL: "https://me:hunter2@git.example.com" }, "GITHUB_API_URL is not a web address"],
  [{ WHEELWATCH_PUBLIC_URL: "example.com" }, "WHEELWATCH_PUBLIC_URL is not a web address"],
  [{ WHEELWATCH_QUEUE_URL: "postgres://me:hunter2@db" }, "WHEELWATCH_QUEUE_URL is not"],
  [{ WHEELWATCH_CONCURRENCY: "0" }, "WHEELWATCH_CONCURRENCY is not a whole number from 1"],
  [{ WHEELWATCH_ALLOWED_ACCOUNTS: "acme/shop" }, "WHEELWATCH_ALLOWED_ACCOUNTS is not a list"],
  [{ WHEELWATCH_ALLOWED_ACCOUNTS: "," }, "WHEELWATCH_ALLOWED_ACCOUNTS is not a list"],
  [{ WHEELWATCH_PRIVATE_LINKS: "maybe" }, "WHEELWATCH_PRIVATE_LINKS"],
])("refusal %#, which shows no value", (env, cause) => {
  expect(refusal(env)).toContain(cause);
  expect(refusal(env)).not.toMatch(/hunter2|-----/);
});

test.each([
  ["PKCS #8", pkcs8],
  ["base64", Buffer.from(pkcs1).toString("base64")],
  ["base64 in lines", Buffer.from(pkcs1).toString("base64").replaceAll(/.{76}/g, "$&\n")],
  ["escaped line ends, in quotes", JSON.stringify(pkcs1)],
  ["spaces for line ends", pkcs1.replaceAll("\n", " ")],
  ["CRLF", pkcs1.replaceAll("\n", "\r\n")],
])("a key in %s is read, from the variable or from a file", (_, text) => {
  const path = join(scratchFolder(), "app.pem");
  writeFileSync(path, text);
  expect(read({ PRIVATE_KEY: text }).privateKey).toBe(pkcs8);
  expect(read({ PRIVATE_KEY: "", PRIVATE_KEY_PATH: path }).privateKey).toBe(pkcs8);
});

test("a worker needs the shared queue, and a secret only to sign links as the server does", () => {
  expect(refusal({}, "worker")).toContain("Set WHEELWATCH_QUEUE_URL");
  expect(read({ ...QUEUE, PORT: "3000", WEBHOOK_SECRET: "" }, "worker")).toMatchObject({ port: null });
  expect(refusal({ ...QUEUE, ...PUBLIC, WEBHOOK_SECRET: "" }, "worker")).toContain("no secret to sign links");
  const { secret } = read({ ...QUEUE, ...PUBLIC }, "worker").links!;
  expect(secret).toBe(read(PUBLIC).links!.secret);
  expect(secret).not.toBe(APP.WEBHOOK_SECRET);
});
