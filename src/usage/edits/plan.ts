// Turns the rewrites that are proved into edits of whole lines.
import type { Edit } from "../../model/api.js";
import { groupBy } from "../../model/group.js";
import type { Module } from "../../python/semantic/environment.js";
import { explainProblem } from "../../python/syntax/parser.js";
import type { PythonParser } from "../../python/syntax/tree.js";
import type { Rewrite, Use } from "../use.js";
import { moveImports } from "./imports.js";
import { rewriteAttribute, rewriteKeyword } from "./names.js";
import { type Outcome, Source, type Splice, spliced } from "./source.js";

export interface Plan {
  readonly edits: Edit[];
  readonly mended: Set<Use>;
  /** For each use whose proved rewrite is not applied, the reason. */
  readonly left: Map<Use, string>;
}

/** A splice, and the lines of the uses that need it. */
interface PlannedSplice extends Splice {
  readonly mends: number[];
}

export function planEdits(uses: readonly Use[], parser: PythonParser): Plan {
  const plan: Plan = { edits: [], mended: new Set(), left: new Map() };
  const proved = uses.filter(({ rewrite }) => rewrite);
  for (const [module, own] of groupBy(proved, (use) => use.module)) {
    const why = planFile(module, own, parser, plan);
    if (why === undefined) continue;
    for (const use of own) {
      plan.mended.delete(use);
      plan.left.set(use, why);
    }
  }
  return plan;
}

/** Adds a file's edits to `plan`, or returns the reason that the whole file is skipped. */
function planFile(module: Module, uses: readonly Use[], parser: PythonParser, plan: Plan): string | undefined {
  const file = module.path ?? "";
  if (file.endsWith(".ipynb")) return "notebooks are not edited";
  const text = module.text().replaceAll(/\r\n?/g, "\n");
  const root = parser.concrete(text);
  if (typeof root === "string") return `the file is ${explainProblem(root)}`;

  const source = new Source(text, root);
  const needed: PlannedSplice[] = [];
  // The names of one import statement are rewritten together.
  for (const group of groupBy(uses, (use) => keyOf(use.rewrite) ?? use).values()) {
    const outcome = outcomeOf(source, group);
    const why = typeof outcome === "string" ? outcome : add(needed, outcome, group);
    for (const use of group) {
      if (why === undefined) plan.mended.add(use);
      else plan.left.set(use, why);
    }
  }
  needed.sort((a, b) => a.start - b.start || a.end - b.end);
  if (typeof parser.concrete(spliced(text, needed)) === "string") return "the file would not parse after the edit";
  plan.edits.push(...editsOf(source, needed).map((edit) => ({ file, ...edit })));
  return undefined;
}

function keyOf(rewrite: Rewrite | undefined): string | undefined {
  return rewrite?.kind === "import" ? `${rewrite.statement.line} ${rewrite.statement.module}` : undefined;
}

function outcomeOf(source: Source, uses: readonly [Use, ...Use[]]): Outcome {
  const [{ rewrite, line }] = uses;
  if (rewrite?.kind === "attribute") return rewriteAttribute(source, rewrite);
  if (rewrite?.kind === "keyword" && rewrite.line === line) return rewriteKeyword(source, rewrite);
  if (rewrite?.kind !== "import") return "the keyword is passed on from another line";
  const moves = uses.flatMap((use) => (use.rewrite?.kind === "import" ? [...use.rewrite.moves] : []));
  return moveImports(source, rewrite.statement, new Map(moves));
}

/** Adds all of the splices or none. Duplicates are merged, since many uses may need the same import. */
function add(needed: PlannedSplice[], splices: readonly Splice[], uses: readonly Use[]): string | undefined {
  const duplicateOf = ({ start, end, text }: Splice) =>
    needed.find((one) => one.start === start && one.end === end && one.text === text);
  const collides = (splice: Splice) =>
    !duplicateOf(splice) && needed.some((one) => one.start < splice.end && splice.start < one.end);
  if (splices.some(collides)) return "another edit changes the same words";
  const lines = uses.map(({ line }) => line);
  for (const splice of splices) {
    const duplicate = duplicateOf(splice);
    if (duplicate) duplicate.mends.push(...lines);
    else needed.push({ ...splice, mends: [...lines] });
  }
  return undefined;
}

/** Splices that touch a line in common make one edit. */
function editsOf(source: Source, splices: readonly PlannedSplice[]): Omit<Edit, "file">[] {
  const runs: { first: number; last: number; own: PlannedSplice[] }[] = [];
  for (const splice of splices) {
    const [first, last] = [source.lineAt(splice.start), source.lineAt(splice.end)];
    const run = runs.at(-1);
    if (run && first <= run.last) {
      run.last = last;
      run.own.push(splice);
    } else runs.push({ first, last, own: [splice] });
  }
  return runs.map(({ first, last, own }) => {
    const [start, end] = [source.startOf(first), source.endOf(last)];
    const before = source.text.slice(start, end).split("\n");
    const after = spliced(source.text, own, start, end).split("\n");
    let same = 0;
    while (same < before.length && before[same] === after[same]) same++;
    const mends = [...new Set(own.flatMap((splice) => splice.mends))];
    return { line: first + same, before: before.slice(same), after: after.slice(same), mends };
  });
}
