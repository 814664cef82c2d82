import { readFileSync } from "node:fs";
import { isNode, LineCounter, parseDocument } from "yaml";
import { z } from "zod";
import { WheelwatchError } from "../model/errors.js";
import { limit, limitError, pastLimit } from "../model/limits.js";
import { decodeText } from "../python/encoding.js";
import { normalizeName } from "../python/name.js";
import { baseUrl, type Credentials } from "./config.js";
import type { Environment } from "./proxy.js";

/** One index of the operator's list. */
export interface ListEntry {
  readonly url: string;
  readonly credentials?: Credentials | undefined;
  readonly fileHosts?: readonly string[] | undefined;
  readonly repositories?: readonly string[] | undefined;
  readonly public?: boolean | undefined;
  readonly uploadTimes?: boolean | undefined;
  readonly privatePackages?: readonly string[] | undefined;
}

/** Reads YAML or JSON. An error names a line and a key but never a value, which may be a secret. */
export function parseIndexList(bytes: Uint8Array, env: Environment): ListEntry[] {
  if (bytes.length > limit("settingsBytes")) throw limitError("settingsBytes", "the index list");
  const lineCounter = new LineCounter();
  // Every scalar is text, so that a password such as 012345 stays as it was written.
  const document = parseDocument(decodeText(bytes).replaceAll(/\r\n?/g, "\n"), {
    schema: "failsafe",
    lineCounter,
    logLevel: "error",
  });
  const mistake = (offset: number, what: string) => {
    const { line } = lineCounter.linePos(offset);
    return new WheelwatchError("config", `the index list (WHEELWATCH_INDEXES), line ${line}: ${what}`, { line });
  };
  const [syntax] = document.errors;
  if (syntax) throw mistake(syntax.pos[0], `it is not valid YAML (${syntax.code.toLowerCase().replaceAll("_", " ")})`);

  let data: unknown;
  try {
    data = document.toJS({ maxAliasCount: limit("yamlAliases") });
  } catch {
    throw mistake(
      0,
      `it has an alias that is undefined or ${pastLimit("yamlAliases")}; put a value that starts with * in quotes`,
    );
  }
  const { data: list, error } = listSchema(env).safeParse(data || { indexes: [] }, { error: describe });
  if (list) return list.indexes;
  const issue = error.issues.find(({ code }) => code === "unrecognized_keys") ?? error.issues[0];
  const path = [...(issue?.path ?? []), ...(issue?.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [])];
  const nearest = path.map((_, at) => document.getIn(path.slice(0, at + 1), true)).findLast(isNode);
  const key = issue?.path.findLast((part) => typeof part === "string");
  throw mistake(nearest?.range?.[0] ?? 0, `${key === undefined ? "the file" : `\`${key}\``} ${issue?.message}`);
}

function describe(issue: z.core.$ZodRawIssue): string {
  if (issue.code === "unrecognized_keys") {
    const [key = ""] = issue.keys;
    return `has an unknown key${/^[a-z_-]{1,20}$/i.test(key) ? `, \`${key}\`` : ""}`;
  }
  if (issue.input === undefined) return "is missing";
  if (issue.code !== "invalid_type") return "is not valid";
  return issue.expected === "array"
    ? "must be a list"
    : issue.expected === "object"
      ? "must hold keys and values"
      : "must be text";
}

/** A schema for text that `read` converts to a value. `read` returns null to reject the text. */
function textAs<T>(expected: string, read: (text: string) => T | null) {
  return z.string().transform((text, context) => {
    const value = read(text.trim());
    if (value === null) context.addIssue(`must be ${expected}`);
    return value ?? z.NEVER;
  });
}

function listSchema(env: Environment) {
  const variable = z.strictObject({ env: z.string().regex(/^[a-z_]\w*$/i) });
  const file = z.strictObject({ file: z.string() });
  const secret = z
    .union([z.string(), variable, file], "must be text, { env: NAME } or { file: PATH }")
    .transform((value, context) => {
      if (typeof value === "string") {
        if (/^\$\{\w+\}$/.test(value)) context.addIssue("is not expanded; write { env: NAME } to read a variable");
        return value;
      }
      const found = ("env" in value ? env[value.env] : readSecretFile(value.file))?.trim();
      const lack =
        "env" in value ? "an environment variable that is not set" : "a file that is empty or cannot be read";
      if (!found) context.addIssue(`names ${lack}`);
      return found ?? z.NEVER;
    });
  const entry = z
    .strictObject({
      url: textAs("an http or https address, with no credentials in it", (text) =>
        /^[^/]*\/\/[^/]*@/.test(text) ? null : baseUrl(text),
      ),
      username: secret.optional(),
      password: secret.optional(),
      repositories: z.array(textAs("like owner/name, owner/* or *", repositoryPattern)).optional(),
      "file-hosts": z
        .array(textAs("like files.example.com, *.example.com or http://host:8080", originPattern))
        .optional(),
      public: z.stringbool("must be true or false").optional(),
      "upload-times": z.stringbool("must be true or false").optional(),
      "private-packages": z.array(textAs("a name, or the start of one and *", packagePattern)).optional(),
    })
    .transform(
      ({
        username = "",
        password = "",
        "file-hosts": fileHosts,
        "private-packages": privatePackages,
        "upload-times": uploadTimes,
        ...rest
      }) => ({
        ...rest,
        uploadTimes,
        fileHosts,
        privatePackages,
        ...((username || password) && { credentials: { username, password } }),
      }),
    );
  return z.strictObject({
    version: z.literal("1", "must be 1, the only one that this release reads").optional(),
    // YAML's failsafe schema reads a key with no value as an empty string.
    indexes: z.preprocess((value) => (value === "" ? [] : value), z.array(entry)),
  });
}

function readSecretFile(path: string): string | undefined {
  try {
    return decodeText(readFileSync(path));
  } catch {
    return undefined;
  }
}

function repositoryPattern(text: string): string | null {
  return /^(?:\*|[\w.-]+\/(?:[\w.-]+\*?|\*))$/.test(text) ? text.toLowerCase() : null;
}

function packagePattern(text: string): string | null {
  return /^[\w.-]+\*?$/.test(text) ? normalizeName(text) : null;
}

function originPattern(text: string): string | null {
  const url = URL.parse(text.includes("://") ? text : `https://${text}`);
  return url && /^https?:\/\/(?:\*\.)?[^*/@]+\/$/.test(url.href) ? url.origin : null;
}
