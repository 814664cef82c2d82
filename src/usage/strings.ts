// Names that are written as strings, and resolved when the code runs.
//
//     mock.patch("werkzeug.urls.url_parse")
//     getattr(client, "cookie_jar")
//     MIDDLEWARE = ["django.middleware.gone.Gone"]
import { isExternal, type Values } from "../python/semantic/values.js";
import type { Call, Expression, ExpressionOf } from "../python/syntax/tree.js";
import { dottedName, lastWord } from "../python/syntax/walk.js";
import { checkMember } from "./attributes.js";
import { lossOf, moduleLoss } from "./lost-names.js";
import type { PlacePair, Upgrade } from "./upgrade.js";
import type { Effect } from "./use.js";

const PATH = /^[A-Za-z_]\w{0,99}(?:[.:][A-Za-z_]\w{0,99}){0,12}$/;
const IMPORTERS = /^(?:import_module|importorskip|__import__)$/;
/** These functions take a dotted name, and do not fail if it resolves to nothing. */
const TOLERANT =
  /^(?:get_?[lL]ogger|assert(?:No)?Logs|find_spec|find_loader|startswith|endswith|filterwarnings|at_level|set_level|get|pop|setdefault|replace)$/;

export function checkString(
  { value, line }: ExpressionOf<"string">,
  parent: Expression | null,
  at: PlacePair,
  upgrade: Upgrade,
): Effect[] {
  if (!PATH.test(value) || (parent && !mayResolve(value, parent))) return [];
  const [first = "", ...rest] = value.split(/[.:]/);
  if (rest.length === 0 && !(parent?.kind === "call" && IMPORTERS.test(lastWord(parent.callee)))) return [];
  const importer = at.old.frame.module;
  const lost = moduleLoss([upgrade.old.environment.locate(first, importer)], upgrade);
  let old = upgrade.old.modules.import(first, importer).values();
  let next: Values = upgrade.new.modules.import(first, importer).values();
  let effect: Omit<Effect, "line"> | null = lost;
  for (const name of rest) {
    const holders = next;
    const loss = effect ? null : lossOf(name, old, () => holders, upgrade);
    const lookups = old.map((holder) => upgrade.old.attributes.get(holder, name));
    // A string that does not resolve with the old release is a file name or the like.
    if (!lookups.some(({ status }) => status === "found")) return [];
    old = lookups.flatMap(({ values }) => values());
    next = holders.flatMap((holder) => upgrade.new.attributes.get(holder, name).values());
    if (loss)
      effect = { ...loss, error: old.every(({ kind }) => kind === "module") ? "ModuleNotFoundError" : loss.error };
  }
  return effect ? [{ ...effect, line }] : [];
}

/** A string that is a key, or one side of a comparison, is not resolved as a name. */
function mayResolve(value: string, parent: Expression): boolean {
  if (parent.kind === "dict") return !parent.entries.some(({ key }) => key?.kind === "string" && key.value === value);
  if (parent.kind === "call") return !TOLERANT.test(lastWord(parent.callee)) && !mayCreate(parent);
  return (
    parent.kind !== "subscript" &&
    parent.kind !== "template" &&
    (parent.kind !== "operation" || parent.operator === "or")
  );
}

/** `getattr(x, "a")`, `mock.patch.object(x, "a")` and `monkeypatch.setattr(x, "a", …)` */
export function checkNamedAttribute(call: Call, at: PlacePair, upgrade: Upgrade): Effect[] {
  const [object, named] = call.arguments;
  if (!object || named?.value.kind !== "string" || named.keyword !== null || mayCreate(call)) return [];
  const isGetter =
    call.arguments.length === 2 &&
    upgrade.old.evaluate(call.callee, at.old).some((callee) => isExternal(callee, /^(?:get|del)attr$/));
  if (!isGetter && !/(?:\bpatch\.object|\.(?:setattr|delattr|spy))$/.test(dottedName(call.callee) ?? "")) return [];
  const effect = checkMember(object.value, named.value.value, at, upgrade);
  return effect ? [{ ...effect, line: named.line }] : [];
}

function mayCreate(call: Call): boolean {
  return call.arguments.some(({ keyword, value }) => {
    const text = value.kind === "constant" ? value.text : "";
    return (keyword === "create" && text !== "False") || (keyword === "raising" && text !== "True");
  });
}
