import type { Member } from "../../../model/distribution.js";
import type { Statement } from "../../../python/syntax/tree.js";

import type { ModuleFiles, Sources } from "../../sources.js";
import { type LazyNames, lazyNames } from "./lazy-names.js";
import type { Obstacle } from "./obstacles.js";
import { prevailing, readScope, type Scope } from "./scope.js";

/** What a module says by itself, before any of its imports is followed. */
export interface ModuleSource {
  readonly text: string;
  readonly scope: Scope;
  readonly lazy: LazyNames | null;
  /** The stub beside a lazy module, which lists what it serves. */
  readonly lazyStub: { readonly text: string; readonly scope: Scope } | null;
  /** Names that its functions declare `global`. */
  readonly globals: readonly string[];
  /** Why part of it could not be read. */
  readonly unreadable: Obstacle | null;
  /** It does nothing but import. */
  readonly isFacade: boolean;
  /** It writes to its own namespace. */
  readonly computesNames: boolean;
}

const WRITES_NAMESPACE = new RegExp(
  [
    String.raw`globals\(\)(?:\[[^\n=]{0,200}\] ?=[^=]|\.update\(|\.setdefault\()`,
    String.raw`= globals\(\) *(?:#|$)`,
    String.raw`modules\[__name__\]`,
    String.raw`\.global_enum|\._convert_\(`,
  ].join("|"),
  "m",
);
const GLOBAL_STATEMENT = /[ \t]global ([\w, ]+)/g;
/** At module level: `exec(code)`, `locals().update(names)`, `locals()[name] = value` or `install(globals())`. */
const HANDS_OVER_NAMESPACE = /^(?:exec|locals|vars)\(|^[\w.]+\([^]*\b(?:globals|locals|vars)\(\)\s*[,)]/;

/** The file that tells a module's names. A stub speaks only for compiled code, since one beside source may be stale. */
export function describingFile(files: ModuleFiles, isCompiled: boolean): Member | undefined {
  return files.source ?? (isCompiled ? files.stub : undefined);
}

export function readModule(files: ModuleFiles, isCompiled: boolean, sources: Sources): ModuleSource {
  const read = (member: Member | undefined) => {
    const block = member ? sources.parse(member) : { statements: [], omission: null };
    const text = (member && sources.text(member)) ?? "";
    return {
      text,
      scope: readScope(block?.statements ?? [], files),
      problem: block ? block.omission : "unread",
    } as const;
  };
  const file = describingFile(files, isCompiled);
  const { text, scope, problem } = read(file);
  const lazy = lazyNames(scope);
  return {
    text,
    scope,
    lazy,
    lazyStub: lazy && !lazy.closed && files.stub && files.stub !== file ? read(files.stub) : null,
    globals: text.includes("global ") ? declaredGlobal(text) : [],
    unreadable: isCompiled && !file ? "compiled" : problem,
    isFacade: scope.statements.every(({ kind }) => kind === "from" || kind === "import"),
    computesNames: WRITES_NAMESPACE.test(text) || scope.statements.some((one) => writesNamespace(one, scope)),
  };
}

function declaredGlobal(text: string): string[] {
  return [...text.matchAll(GLOBAL_STATEMENT)].flatMap(([, names = ""]) => names.split(/[, ]+/));
}

/** A function of the module that is handed the namespace, and uses none of its parameters, writes nothing to it. */
function writesNamespace(statement: Statement, { bindings }: Scope): boolean {
  if (!("text" in statement) || !HANDS_OVER_NAMESPACE.test(statement.text)) return false;
  const callee = prevailing(bindings.get(statement.text.slice(0, statement.text.indexOf("("))));
  if (callee?.kind !== "def") return true;
  const { signature, body } = callee.node;
  return signature.parse()?.parameters.some(({ name }) => body.text.includes(name)) ?? true;
}
