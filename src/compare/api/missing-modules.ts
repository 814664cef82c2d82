import { append } from "../../model/group.js";
import { type Finding, finding } from "../../model/finding.js";
import { quote, quoteSome } from "../../model/text.js";
import { importedModule, lineage, parentName } from "../../python/syntax/imports.js";
import type { Statement } from "../../python/syntax/tree.js";
import { isInTestSuite } from "./public-names.js";
import type { Surface } from "./surface.js";

interface FailingImport {
  readonly importer: string;
  readonly missing: string;
  readonly line: number;
}

const MAX_FINDINGS = 10;

/** Reports the unguarded module-level imports in `candidates` that name a module missing from the wheel. */
export function missingModules(candidates: Iterable<string>, old: Surface | null, next: Surface): Finding[] {
  const byMissing = new Map<string, FailingImport[]>();
  for (const importer of [...new Set(candidates)].filter((name) => !isInTestSuite(name)).sort()) {
    const failing = failingImports(importer, next);
    // A module that already failed to import in the old release is not reported.
    if (failing.length === 0 || (old && failingImports(importer, old).length > 0)) continue;
    for (const one of failing) append(byMissing, one.missing, one);
  }
  const findings = [...byMissing.values()].flatMap(([first, ...others]) =>
    first ? toFinding(first, others, next) : [],
  );
  return [...findings.filter(isHigh), ...findings.filter((one) => !isHigh(one))].slice(0, MAX_FINDINGS);
}

const isHigh = ({ severity }: Finding) => severity === "high";

function toFinding(
  { importer, missing, line }: FailingImport,
  others: readonly FailingImport[],
  surface: Surface,
): Finding {
  const importers = [...new Set([importer, ...others.map((other) => other.importer)])];
  const verb = importers.length === 1 ? "imports" : "import";
  const message = `${quoteSome(importers)} ${verb} ${quote(missing)}, which the wheel lacks.`;
  const path = surface.module(importer)?.path;
  return finding("missing-module", importer.includes(".") ? "medium" : "high", message, {
    ...(path && { path }),
    line,
  });
}

function failingImports(importer: string, surface: Surface): FailingImport[] {
  const module = surface.module(importer);
  if (!module || module.isCompiled) return [];
  const { modules } = surface.model;
  const imported = (statement: Statement): string[] => {
    if (statement.kind === "import") return statement.names.map(({ name }) => name);
    if (statement.kind !== "from") return [];
    const from = importedModule(statement, module);
    // `from package import name` imports a submodule when the package has no such attribute.
    const wantsSubmodule = (name: string) => {
      if (name === "*" || name.startsWith("__") || !surface.module(from)?.isPackage) return false;
      return !surface.module(`${from}.${name}`) && modules.importName(statement, name, module).status === "missing";
    };
    return [from, ...statement.names.flatMap(({ name }) => (wantsSubmodule(name) ? `${from}.${name}` : []))];
  };
  // Another distribution may add modules to a namespace package, and an import hook may add them to any package.
  const belongsInWheel = (name: string) => {
    const parent = surface.module(parentName(name));
    return parent?.isPackage === true && parent.path !== null && modules.import(name).status === "missing";
  };
  return (module.parse()?.statements ?? []).flatMap((statement) => {
    const absent = imported(statement).flatMap((name) => lineage(name).find((part) => !surface.module(part)) ?? []);
    return absent.filter(belongsInWheel).map((missing) => ({ importer, missing, line: statement.line }));
  });
}
