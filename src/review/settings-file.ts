import { isNode, isScalar, LineCounter, parseDocument, visit } from "yaml";
import type { z } from "zod";
import { messageOf } from "../model/errors.js";
import { limit } from "../model/limits.js";
import { DEFAULT_SETTINGS, type RepositorySettings } from "../model/settings.js";
import { quote, quoteSome } from "../model/text.js";
import { decodeText } from "../python/encoding.js";
import { normalizeName } from "../python/name.js";
import { settingsSchema } from "./settings-schema.js";

export function parseSettings(bytes: Uint8Array): RepositorySettings {
  const lines = new LineCounter();
  const mistaken = (what: string, offset?: number) => ({
    ...DEFAULT_SETTINGS,
    mistake: offset === undefined ? what : `line ${lines.linePos(offset).line}: ${what}`,
  });

  try {
    // YAML 1.1 is the one in which `off` and `no` are false, as people expect.
    const document = parseDocument(decodeText(bytes).replaceAll(/\r\n?/g, "\n"), {
      lineCounter: lines,
      prettyErrors: false,
      logLevel: "error",
      version: "1.1",
    });
    const [error] = document.errors;
    if (error) return mistaken(`it is not valid YAML (${quote(error.message)})`, error.pos[0]);
    visit(document, {
      // `python: 3.10` is a version, not the number 3.1.
      Scalar(_, node) {
        if (typeof node.value === "number") node.value = node.source;
      },
      // A key with nothing under it, as when its entries are commented out.
      Pair: (_, { value }) => (isScalar(value) && value.value === null ? visit.REMOVE : undefined),
    });

    const parsed = settingsSchema.safeParse(document.toJS({ maxAliasCount: limit("yamlAliases") }) ?? {});
    if (parsed.success) return toSettings(parsed.data);
    const [issue] = parsed.error.issues;
    if (!issue) return mistaken("it does not fit the schema");
    const path = issue.code === "unrecognized_keys" ? [...issue.path, issue.keys[0]] : issue.path;
    const node = [path, path.slice(0, -1)].map((each) => document.getIn(each, true)).find(isNode);
    return mistaken(describe(issue), node?.range?.[0]);
  } catch (error) {
    return mistaken(`it cannot be read as YAML (${quote(messageOf(error))})`);
  }
}

function describe(issue: z.core.$ZodIssue): string {
  const place = issue.path.filter((part) => typeof part === "string");
  if (issue.code === "unrecognized_keys") {
    return `there is no setting ${quoteSome(issue.keys.map((key) => [...place, key].join(".")))}`;
  }
  const problem = issue.message.replace(/^[A-Z][^:]*: /, "").replaceAll('"|"', '", "');
  return place.length > 0 ? `${quote(place.join("."))}: ${problem}` : problem;
}

function toSettings(file: z.infer<typeof settingsSchema>): RepositorySettings {
  const { packages = [], paths = [], findings = [] } = file.ignore ?? {};
  const failOn = file["fail-on"] ?? "never";
  return {
    ignorePackages: packages.map(normalizeName),
    ignorePaths: paths,
    ignoreFindings: findings.map((each) => ({ ...each, package: each.package && normalizeName(each.package) })),
    comment: file.comment ?? DEFAULT_SETTINGS.comment,
    target: file.target ?? {},
    impact: file.impact ?? DEFAULT_SETTINGS.impact,
    failOn: failOn === "never" ? null : failOn,
  };
}
