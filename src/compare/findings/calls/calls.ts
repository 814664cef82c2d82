import type { Finding, NotChecked, Severity } from "../../../model/finding.js";
import { distinct } from "../../../model/group.js";
import { quoteSome } from "../../../model/text.js";
import { explainProblem } from "../../../python/syntax/parser.js";
import { groupsOf } from "../grouping.js";
import type { Scan } from "../scan.js";
import { analyse, type Analysis, changedModulesOf } from "./analysis.js";
import { type Effect, fingerprint } from "./invocations.js";
import { callFinding, combinationFinding, importFinding } from "./messages.js";
import { type NewImportEffect, newAtImport } from "./new-at-import.js";
import { newInFunctions } from "./new-in-functions.js";
import { isImportedInRelease, newlyImported } from "./newly-imported.js";
import { isQuery } from "./shell.js";
import { mentionsRiskyApi } from "./prefilter.js";

/** Applies the rules about what Python code calls. Each call is reported once, under the most specific rule. */
export function findCalls(scan: Scan): { findings: Finding[]; notChecked: NotChecked[] } {
  const [old, now] = [scan.old && analyse(scan.old, scan.sources), analyse(scan.new, scan.sources)];
  const analyses = { old, new: now, changes: changedModulesOf(scan.changed, now, old) };
  const { effects, combinations } = newInFunctions(scan, analyses);
  const reached = [...newAtImport(scan, analyses, effects), ...newlyImported(analyses)];
  const atImport = distinct(reached, ({ effect }) => effect.site);
  const importers = new Map(atImport.map(({ effect, module }) => [effect.site, module]));
  const combined = new Set(combinations.map(({ sink }) => sink.site));
  const combinedScopes = new Set(combinations.map(({ site }) => site.scope));
  const isInCombination = ({ site, effect }: Effect) =>
    combined.has(site) || (effect === "network" && combinedScopes.has(site.scope));

  const ofCombinations = groupsOf(combinations, ({ rule, site }) => `${rule} ${site.scope.module.member.path}`).map(
    (group) => {
      const importer = importers.get(group[0].sink.site);
      return combinationFinding(group, importer ? "high" : "medium", importer);
    },
  );
  const graded = atImport
    .filter(({ effect }) => !isInCombination(effect))
    .map((newEffect) => ({
      ...newEffect,
      severity: old ? severityInUpdate(newEffect) : severityInAddedPackage(newEffect, now),
    }));
  const ofImports = groupsOf(graded, ({ effect: { effect, site }, severity }) =>
    severity === "info" ? effect : `${effect} ${site.scope.module.member.path}`,
  ).map((group) => importFinding(group, group[0].severity));
  // In a newly added package every call is new, so listing the calls would not help.
  const otherEffects = scan.old
    ? effects.filter((effect) => !isInCombination(effect) && !importers.has(effect.site))
    : [];
  const ofCalls = groupsOf(otherEffects, ({ effect }) => effect).map(callFinding);
  return { findings: [...ofCombinations, ...ofImports, ...ofCalls], notChecked: gaps(scan, analyses.new) };
}

function severityInUpdate({ effect: { effect } }: NewImportEffect): Severity {
  return effect === "process" || effect === "network" ? "high" : "medium";
}

/**
 * Many packages have always generated code, loaded a library or queried `git` at import. Only starting to do so is
 * rare, so a newly added package gets a lower severity.
 */
function severityInAddedPackage({ effect, module }: NewImportEffect, analysis: Analysis): Severity {
  if (effect.effect === "native") return "info";
  if (effect.effect === "exec") return mentionsRiskyApi(fingerprint(effect)) ? "medium" : "info";
  if (effect.effect === "process" && isQuery(fingerprint(effect))) return "info";
  const isTest = /(^|\.)(tests?|testing|conftest)(\.|$)|(^|\.)test_/.test(module.name);
  return isTest && !isImportedInRelease(module, analysis, (importer) => !/test/.test(importer.name))
    ? "info"
    : "medium";
}

function gaps(scan: Scan, { program, importTime }: Analysis): NotChecked[] {
  const problems = [...program.problems].filter(([member]) => scan.changed.has(member));
  const unparsed = groupsOf(problems, ([, problem]) => problem).map((group) => ({
    what: `some calls in ${quoteSome(group.map(([{ path }]) => path))}`,
    why: explainProblem(group[0][1]),
  }));
  const truncated = { what: "some calls made at import", why: "there are too many paths through the code to follow" };
  return importTime.isExhausted ? [...unparsed, truncated] : unparsed;
}
