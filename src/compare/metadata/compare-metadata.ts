import type { Distribution, Update } from "../../model/distribution.js";
import { finding, type Finding, type NotChecked } from "../../model/finding.js";
import type { MetadataChange, Profile } from "../../model/review.js";
import { quote, quoteSome } from "../../model/text.js";
import { normalizeName } from "../../python/name.js";
import { parseSpecifier, specifierKey } from "../../python/specifier.js";
import { isRecord } from "../content.js";
import { factsOf, importNamesOf, type Needs, type ReleaseFacts } from "./facts.js";
import { compareLicenses } from "./license.js";
import { dependencyNames, requirementChanges } from "./requirements.js";

export interface MetadataComparison {
  readonly changes: readonly MetadataChange[];
  readonly needs: { readonly old: Needs | null; readonly new: Needs | null };
  readonly profile?: Profile;
  readonly findings: readonly Finding[];
  readonly notChecked: readonly NotChecked[];
}

/** Project folders that a packaging mistake can install into every user's site-packages. */
const STRAY = /^(tests?|testing|docs?|examples?|samples?|benchmarks?|scripts|tools|build|ci|src|setup|conftest)$/;

export function compareMetadata(update: Update): MetadataComparison {
  const [old, next] = [update.old && factsOf(update.old), factsOf(update.new)];
  const needs = { old: needsOf(old), new: needsOf(next) };
  const notChecked = [gapsOf(update.old, old), gapsOf(update.new, next)].flat();
  const findings = strayPackages(update);
  if (!update.old) return { changes: [], needs, profile: profileOf(update.new, next), findings, notChecked };
  if (!old || !next) return { changes: [], needs, findings, notChecked };

  const license = compareLicenses(old.license, next.license);
  const [from, to] = [old.license.label, next.license.label];
  if (license === "changed") {
    const message = `Changes its licence from ${quote(from ?? "")} to ${quote(to ?? "")}.`;
    findings.push(finding("license-changed", "medium", message));
  }
  const changes = [
    ...pythonChange(old.python, next.python),
    ...(old.requirements && next.requirements ? requirementChanges(old.requirements, next.requirements) : []),
    ...(license === "reworded" ? [] : [{ field: "License", from, to }]),
    ...listChanges("Import-Name", old.importNames, next.importNames),
    ...entryPointChanges(old.entryPoints, next.entryPoints),
    ...listChanges("Provides-Extra", old.extras, next.extras),
  ];
  return { changes, needs, findings, notChecked };
}

function needsOf(facts: ReleaseFacts | null): Needs | null {
  return facts && { python: facts.python, requirements: facts.requirements };
}

function gapsOf(distribution: Distribution | null, facts: ReleaseFacts | null): NotChecked[] {
  if (!distribution) return [];
  const file = quote(distribution.filename);
  if (!facts) return [{ what: `the metadata of ${file}`, why: "it has no METADATA or PKG-INFO that can be read" }];
  if (facts.entryPoints) return [];
  const unknown = facts.requirements ? "entry points" : "dependencies and entry points";
  return [{ what: `the ${unknown} of ${file}`, why: "this sdist tells them only when it is built" }];
}

function profileOf(distribution: Distribution, facts: ReleaseFacts | null): Profile {
  const members = distribution.members.filter((member) => !isRecord(member));
  return {
    files: members.length,
    size: members.reduce((sum, { size }) => sum + size, 0),
    importNames: importNamesOf(distribution),
    dependencies: dependencyNames(facts?.requirements),
    license: facts?.license.label ?? null,
  };
}

function strayPackages({ old, new: next }: Update): Finding[] {
  if (next.kind !== "wheel") return [];
  const known = new Set(old ? importNamesOf(old) : []);
  const isStray = (name: string) => STRAY.test(name) && !known.has(name) && normalizeName(name) !== next.name;
  const names = importNamesOf(next).filter(isStray);
  if (names.length === 0) return [];
  const message = `Installs the top-level ${quoteSome(names)}, which can shadow a package of yours with that name.`;
  return [finding("stray-package", "medium", message)];
}

function pythonChange(from: string | null, to: string | null): MetadataChange[] {
  const keyOf = (text: string | null) => {
    const specifier = parseSpecifier(text ?? "");
    return specifier ? specifierKey(specifier) : text;
  };
  return keyOf(from) === keyOf(to) ? [] : [{ field: "Requires-Python", from, to }];
}

function listChanges(field: string, old: readonly string[], next: readonly string[]): MetadataChange[] {
  const [before, after] = [new Set(old), new Set(next)];
  return [
    ...old.filter((value) => !after.has(value)).map((from) => ({ field, from, to: null })),
    ...next.filter((value) => !before.has(value)).map((to) => ({ field, from: null, to })),
  ];
}

function entryPointChanges(old: ReleaseFacts["entryPoints"], next: ReleaseFacts["entryPoints"]): MetadataChange[] {
  if (!old || !next) return [];
  return [...new Set([...old.keys(), ...next.keys()])].flatMap((key) => {
    const [from = null, to = null] = [old, next].map((side) => (side.has(key) ? `${key} = ${side.get(key)}` : null));
    return from === to ? [] : { field: "Entry-Point", from, to };
  });
}
