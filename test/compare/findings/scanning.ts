// Every snippet in these tests is inert: nothing runs it, its command is `true` and its host cannot exist.
import { findContent } from "../../../src/compare/findings/find-content.js";
import { createSources } from "../../../src/compare/sources.js";
import type { Update } from "../../../src/model/distribution.js";
import { loadPythonParser } from "../../../src/review/workers/python-parser.js";
import { updateOf } from "../../support/update.js";

type Sides = Parameters<typeof updateOf>;

export const URL = "'https://example.invalid/x'";

export async function scanUpdate(update: Update) {
  return findContent(update, createSources(await loadPythonParser()));
}

export async function scan(...sides: Sides) {
  return scanUpdate(await updateOf(...sides));
}

/** The rules of the findings that need a look. */
export async function alarms(...sides: Sides): Promise<string[]> {
  const { findings } = await scan(...sides);
  return findings.filter(({ severity }) => severity !== "info").map(({ rule }) => rule);
}

/** Every finding, as "severity rule". */
export async function graded(...sides: Sides): Promise<string[]> {
  return (await scan(...sides)).findings.map(({ severity, rule }) => `${severity} ${rule}`);
}

export const init = (source: string) => ({ "demo/__init__.py": `${source}\n` });

/** The alarms for an update that adds `source` to an empty package. */
export const alarmsFor = (source: string) => alarms(init(""), init(source));

/** Seeded bytes that look random. */
export function noise(length: number, seed = 1): Buffer {
  let state = seed;
  return Buffer.from(Array.from({ length }, () => (state = (state * 48271) % 0x7fffffff) & 0xff));
}
