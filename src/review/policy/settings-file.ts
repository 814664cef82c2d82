import { diffChars } from "diff";
import { type Document, isNode, isScalar, LineCounter, parseDocument, visit } from "yaml";
import type { z } from "zod";
import { messageOf } from "../../model/errors.js";
import { distinct } from "../../model/group.js";
import { limit } from "../../model/limits.js";
import { DEFAULT_SETTINGS, type RepositorySettings, unreadableSettings } from "../../model/settings.js";
import { plural, quote, type Sentence } from "../../model/text.js";
import { decodeText } from "../../python/encoding.js";
import { normalizeName } from "../../python/name.js";
import { keysAt, settingsSchema } from "./settings-schema.js";

const MAX_MISTAKES_LISTED = 5;

type Path = readonly PropertyKey[];

interface Mistake {
  readonly path: Path;
  readonly problem: Sentence;
}

export function parseSettings(bytes: Uint8Array, path: string, now: number): RepositorySettings {
  const lines = new LineCounter();
  const at = (offset: number | undefined) => (offset === undefined ? "" : `line ${lines.linePos(offset).line}: `);
  let document: Document;
  let value: unknown;
  try {
    document = readYaml(bytes, lines);
    const [error] = document.errors;
    if (error) return unreadableSettings(path, `${at(error.pos[0])}it is not valid YAML (${quote(error.message)})`);
    value = document.toJS({ maxAliasCount: limit("yamlAliases") }) ?? {};
  } catch (error) {
    return unreadableSettings(path, `it cannot be read as YAML (${quote(messageOf(error))})`);
  }

  const found = settingsSchema.safeParse(value, { reportInput: true }).error?.issues.flatMap(mistakesOf) ?? [];
  const rest = settingsSchema.safeParse(without(value, new Set(found.map((each) => entryOf(each.path).join("\n")))));
  if (!rest.success) return unreadableSettings(path, found[0]?.problem ?? "it does not fit the schema");

  const breaksGate = (mistake: Mistake) =>
    !rest.data["fail-on"] && nearest(mistake.path.at(-1), ["fail-on"]) !== undefined;
  const described = distinct(found, (each) => entryOf(each.path).join("\n")).map((mistake) => {
    const node = [mistake.path, mistake.path.slice(0, -1)].map((each) => document.getIn(each, true)).find(isNode);
    const effect = breaksGate(mistake) ? "A check that goes by it fails until it is mended" : "That entry is left out";
    return `${at(node?.range?.[0])}${mistake.problem}${mistake.problem.endsWith("?") ? "" : "."} ${effect}`;
  });
  const unnamed = described.splice(MAX_MISTAKES_LISTED).length;
  return {
    ...toSettings(rest.data, new Date(now).toISOString().slice(0, 10)),
    ...(found.some(breaksGate) && { failOn: "high", failOnUnreadable: true }),
    path,
    mistakes: [...described, ...(unnamed > 0 ? [`it has ${plural(unnamed, "more mistake")}`] : [])],
  };
}

function readYaml(bytes: Uint8Array, lineCounter: LineCounter): Document {
  const text = decodeText(bytes).replaceAll(/\r\n?/g, "\n");
  // YAML 1.1 is the one in which `off` and `no` are false, as people expect.
  const document = parseDocument(text, { lineCounter, prettyErrors: false, logLevel: "error", version: "1.1" });
  if (document.errors.length > 0) return document;
  const days = document.get("min-age", true);
  visit(document, {
    // `python: 3.10` is a version, not the number 3.1. A date stays as it is written, too.
    Scalar(_, node) {
      if ((typeof node.value === "number" && node !== days) || node.value instanceof Date) node.value = node.source;
    },
    // A key with no value is dropped, since its entries may just be commented out.
    Pair: (_, { value }) => (isScalar(value) && value.value === null ? visit.REMOVE : undefined),
  });
  return document;
}

function mistakesOf(issue: z.core.$ZodIssue): Mistake[] {
  const place = issue.path.filter((part) => typeof part === "string");
  if (issue.code === "unrecognized_keys") {
    return issue.keys.map((key) => ({
      path: [...issue.path, key],
      problem: `there is no setting ${quote([...place, key].join("."))}${suggestion(key, keysAt(place))}`,
    }));
  }
  const expected = issue.message.replace(/^[A-Z][^:]*: /, "").replaceAll('"|"', '", "');
  const hint = issue.code === "invalid_value" ? suggestion(issue.input, issue.values.map(String)) : "";
  return [{ path: issue.path, problem: `${place.length > 0 ? `${quote(place.join("."))}: ` : ""}${expected}${hint}` }];
}

function suggestion(written: unknown, names: readonly string[]): Sentence {
  const name = nearest(written, names);
  return name === undefined ? "" : `. Did you mean ${quote(name)}?`;
}

/** The closest name by edit distance (insertions and deletions), if that distance is small for the name's length. */
function nearest(written: unknown, names: readonly string[]): string | undefined {
  if (typeof written !== "string") return undefined;
  const close = names.flatMap((name) => {
    const changes = diffChars(normalizeName(written), name, {
      maxEditLength: Math.max(2, Math.floor(name.length / 3)),
    });
    if (changes === undefined) return [];
    return { name, edits: changes.reduce((sum, { added, removed, count }) => sum + (added || removed ? count : 0), 0) };
  });
  return close.sort((a, b) => a.edits - b.edits)[0]?.name;
}

/** An invalid list item is dropped whole. Dropping only a misspelt `package` key would make it match every package. */
function entryOf(path: Path): Path {
  const index = path.findIndex((part) => typeof part === "number");
  return index === -1 ? path : path.slice(0, index + 1);
}

/** A copy that lacks the entries at these paths. No entry lies deeper than an item of `ignore.findings`. */
function without(value: unknown, dropped: ReadonlySet<string>, path: Path = []): unknown {
  if (typeof value !== "object" || value === null || path.length === 3) return value;
  const kept = Object.entries(value)
    .filter(([key]) => !dropped.has([...path, key].join("\n")))
    .map(([key, child]) => [key, without(child, dropped, [...path, key])] as const);
  return Array.isArray(value) ? kept.map(([, child]) => child) : Object.fromEntries(kept);
}

function toSettings(file: z.infer<typeof settingsSchema>, today: string): RepositorySettings {
  const { packages = [], paths = [], findings = [] } = file.ignore ?? {};
  const failOn = file["fail-on"] ?? "never";
  const hasEnded = (until: string | undefined) => until !== undefined && until < today;
  return {
    ...DEFAULT_SETTINGS,
    ignorePackages: packages
      .flatMap((each) => (typeof each === "string" ? each : hasEnded(each.until) ? [] : each.package))
      .map(normalizeName),
    ignorePaths: paths.flatMap((each) => (typeof each === "string" ? each : hasEnded(each.until) ? [] : each.path)),
    ignoreFindings: findings.map(({ until, ...each }) => ({
      ...each,
      package: each.package && normalizeName(each.package),
      ended: hasEnded(until) ? until : undefined,
    })),
    comment: file.comment ?? DEFAULT_SETTINGS.comment,
    target: file.target ?? {},
    impact: file.impact ?? DEFAULT_SETTINGS.impact,
    failOn: failOn === "never" ? null : failOn,
    minAgeDays: file["min-age"] ?? DEFAULT_SETTINGS.minAgeDays,
  };
}
