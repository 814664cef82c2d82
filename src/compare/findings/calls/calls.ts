import type { Finding, NotChecked, Severity } from "../../../model/finding.js";
import { quoteSome } from "../../../model/text.js";
import { explainProblem } from "../../../python/syntax/parser.js";
import { groupBy } from "../grouping.js";
import type { Scan } from "../scan.js";
import { analyse, type Analysis } from "./analysis.js";
import type { Effect } from "./invocations.js";
import { callFinding, combinationFinding, importFinding } from "./messages.js";
import { type ImportNews, newAtImport } from "./new-at-import.js";
import { newInFunctions } from "./new-in-functions.js";

/** The rules about what Python code calls. Each call is reported once, under the rule that says the most. */
export function findCalls(scan: Scan): { findings: Finding[]; notChecked: NotChecked[] } {
  const analyses = { old: scan.old && analyse(scan.old, scan.sources), new: analyse(scan.new, scan.sources) };
  const { effects, combinations } = newInFunctions(scan, analyses);
  const atImport = groupBy(newAtImport(scan, analyses, effects), ({ effect }) => effect.site).map(([first]) => first);
  const importers = new Map(atImport.map(({ effect, module }) => [effect.site, module]));
  const combined = new Set(combinations.map(({ sink }) => sink.site));
  const combinedScopes = new Set(combinations.map(({ site }) => site.scope));
  const isSpokenFor = ({ site, effect }: Effect) =>
    combined.has(site) || (effect === "network" && combinedScopes.has(site.scope));

  const ofCombinations = groupBy(combinations, ({ rule, site }) => `${rule} ${site.scope.module.member.path}`).map(
    (group) => {
      const importer = importers.get(group[0].sink.site);
      return combinationFinding(group, importer ? "high" : "medium", importer);
    },
  );
  const ofImports = groupBy(
    atImport.filter(({ effect }) => !combined.has(effect.site)),
    ({ effect }) => `${effect.effect} ${effect.site.scope.module.member.path}`,
  ).map((group) => importFinding(group, severityAtImport(group[0], scan)));
  // In an added package every call is new, and saying so tells nothing.
  const lone = scan.old ? effects.filter((effect) => !isSpokenFor(effect) && !importers.has(effect.site)) : [];
  const ofCalls = groupBy(lone, ({ effect }) => effect).map(callFinding);
  return { findings: [...ofCombinations, ...ofImports, ...ofCalls], notChecked: gaps(scan, analyses.new) };
}

/** Many ordinary packages have always generated code or bound a library at import. It is beginning to that is rare. */
function severityAtImport({ effect: { effect } }: ImportNews, { old }: Scan): Severity {
  const reachesOut = effect === "process" || effect === "network";
  if (old) return reachesOut ? "high" : "medium";
  return reachesOut ? "medium" : "info";
}

function gaps(scan: Scan, { program, importTime }: Analysis): NotChecked[] {
  const problems = [...program.problems].filter(([member]) => scan.changed.has(member));
  const unparsed = groupBy(problems, ([, problem]) => problem).map((group) => ({
    what: `some calls in ${quoteSome(group.map(([{ path }]) => path))}`,
    why: explainProblem(group[0][1]),
  }));
  const cutShort = { what: "some calls made at import", why: "there are too many paths through the code to follow" };
  return importTime.isExhausted ? [...unparsed, cutShort] : unparsed;
}
