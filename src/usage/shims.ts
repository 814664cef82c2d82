// Tracks names that the client patches into a package, so that their removal is not reported.
//
//     werkzeug.urls.url_quote = quote
//     sys.modules["jinja2._compat"] = compat
import { isInTestSuite } from "../compare/api/public-names.js";
import { append } from "../model/group.js";
import type { Place } from "../python/semantic/frame.js";
import { onlyString } from "../python/semantic/values.js";
import { lineage } from "../python/syntax/imports.js";
import type { Expression } from "../python/syntax/tree.js";
import { dottedName } from "../python/syntax/walk.js";
import type { Upgrade } from "./upgrade.js";
import { outermostFunction, type Use } from "./use.js";

type ShimScope = Partial<Pick<Use, "module" | "within">>;

export class Shims {
  readonly #scopes = new Map<string, ShimScope[]>();

  /** `expression` is the target of an assignment, or any call. */
  note(expression: Expression, place: Place, upgrade: Upgrade): void {
    const names = namesSetBy(expression, place, upgrade);
    const { module } = place.frame;
    const within = outermostFunction(place.frame);
    const isTest =
      isInTestSuite(module.path ?? "") || /(?:^|[/_])(?:conf)?tests?(?:_\w+)?\.py$/.test(module.path ?? "");
    const isGlobal = !isTest || (within === null && module.name.endsWith(".conftest"));
    const isOneTest = within !== null && /\.test[^.]*$/.test(within);
    for (const name of names) append(this.#scopes, name, isOneTest ? { module, within } : isGlobal ? {} : { module });
  }

  /** A stub that a test assigns covers that test alone. */
  covers({ name, kind, module, within, isAssignment }: Use): boolean {
    if (kind !== "removed" || isAssignment) return false;
    const scopes = lineage(name).flatMap((part) => this.#scopes.get(part) ?? []);
    return scopes.some((scope) => (scope.module ?? module) === module && (scope.within ?? within) === within);
  }
}

function namesSetBy(expression: Expression, place: Place, upgrade: Upgrade): string[] {
  const text = (key: Expression | undefined) => (key ? onlyString(upgrade.old.evaluate(key, place)) : null);
  const members = (object: Expression, name: string | null) =>
    upgrade.old.evaluate(object, place).flatMap((holder) => {
      if (name === null || !upgrade.isOutside(holder)) return [];
      return holder.kind === "module"
        ? `${holder.module.name}.${name}`
        : holder.kind === "class"
          ? `${upgrade.publicName(holder)}.${name}`
          : [];
    });
  if (expression.kind === "attribute") return members(expression.object, expression.name);
  if (expression.kind === "subscript")
    return dottedName(expression.object) === "sys.modules" ? [text(expression.index) ?? []].flat() : [];
  if (expression.kind !== "call") return [];
  const [first, second] = expression.arguments.map(({ value }) => value);
  const callee = dottedName(expression.callee);
  if (callee === "sys.modules.setdefault") return [text(first) ?? []].flat();
  return callee === "setattr" && first ? members(first, text(second)) : [];
}
