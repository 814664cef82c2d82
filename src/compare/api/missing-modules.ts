import { append } from "../../model/group.js";
import { type Finding, finding } from "../../model/finding.js";
import { quote, quoteSome } from "../../model/text.js";
import { importedModule, lineage, parentName } from "../../python/syntax/imports.js";
import type { Statement } from "../../python/syntax/tree.js";
import type { Sources } from "../sources.js";
import { isInTestSuite } from "./public-names.js";
import type { Modules } from "./surface/modules.js";

interface FailingImport {
  readonly importer: string;
  readonly missing: string;
  readonly line: number;
}

const MOST_FINDINGS = 10;

/** Among the `suspects`, the imports that run unguarded at module level and that name a module the wheel now lacks. */
export function missingModules(
  suspects: Iterable<string>,
  old: Modules | null,
  next: Modules,
  sources: Sources,
): Finding[] {
  const byMissing = new Map<string, FailingImport[]>();
  for (const importer of [...new Set(suspects)].filter((name) => !isInTestSuite(name)).sort()) {
    const failing = failingImports(importer, next, sources);
    // A module that could not be imported before is no news.
    if (failing.length === 0 || (old && failingImports(importer, old, sources).length > 0)) continue;
    for (const one of failing) append(byMissing, one.missing, one);
  }
  const findings = [...byMissing.values()].flatMap(([first, ...others]) =>
    first ? toFinding(first, others, next) : [],
  );
  return [...findings.filter(isHigh), ...findings.filter((one) => !isHigh(one))].slice(0, MOST_FINDINGS);
}

const isHigh = ({ severity }: Finding) => severity === "high";

function toFinding(
  { importer, missing, line }: FailingImport,
  others: readonly FailingImport[],
  modules: Modules,
): Finding {
  const importers = [...new Set([importer, ...others.map((other) => other.importer)])];
  const verb = importers.length === 1 ? "imports" : "import";
  const message = `${quoteSome(importers)} ${verb} ${quote(missing)}, which the wheel lacks.`;
  const path = modules.file(importer)?.path;
  return finding("missing-module", importer.includes(".") ? "medium" : "high", message, {
    ...(path && { path }),
    line,
  });
}

function failingImports(importer: string, modules: Modules, sources: Sources): FailingImport[] {
  const files = modules.files.get(importer);
  if (!files?.source) return [];
  const imported = (statement: Statement): string[] => {
    if (statement.kind === "import") return statement.names.map(({ name }) => name);
    if (statement.kind !== "from") return [];
    const from = importedModule(statement, files);
    // `from package import name` wants a submodule when the package has no such name.
    const names = statement.names.map(({ name }) => name).filter((name) => wantsSubmodule(from, name, modules));
    return [from, ...names.map((name) => `${from}.${name}`)];
  };
  return (sources.parse(files.source)?.statements ?? []).flatMap((statement) => {
    const absent = imported(statement).flatMap(
      (module) => lineage(module).find((name) => !modules.files.has(name)) ?? [],
    );
    return absent
      .filter((name) => belongsInWheel(name, modules))
      .map((missing) => ({ importer, missing, line: statement.line }));
  });
}

function wantsSubmodule(from: string, name: string, modules: Modules): boolean {
  if (name === "*" || name.startsWith("__") || !modules.files.get(from)?.isPackage) return false;
  if (modules.files.has(`${from}.${name}`)) return false;
  const { names, obstacle } = modules.namespace(from);
  if (obstacle || modules.source(from).lazy?.closed === false) return false;
  const binding = names.get(name);
  return !binding || (binding.kind === "import" && binding.module === from && binding.name === name);
}

/** Another distribution may add to a namespace package, and an import hook to any. */
function belongsInWheel(module: string, modules: Modules): boolean {
  const parent = modules.files.get(parentName(module));
  return parent?.isPackage === true && parent.source !== undefined && modules.mayProvide(module) === null;
}
