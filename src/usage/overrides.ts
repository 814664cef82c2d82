// Checks the members that a client's subclass overrides for its base class to use.
//
//     class Sessions(SessionInterface):
//         def open_session(self, app): ...     # the base now passes `request` too
//         def should_save(self): ...           # the base no longer calls it
import { incompatibleDuckType } from "./duck-types.js";
import { soleValue, whereBound } from "../compare/definitions.js";
import { formatParameters } from "../compare/remedies/remedies.js";
import { isResolvedClass } from "../python/semantic/classes.js";
import { NEVER } from "../python/semantic/conditions.js";
import type { Model } from "../python/semantic/model.js";
import {
  bindArguments,
  declaredParameters,
  type ArgumentMismatch,
  type Parameters,
} from "../python/semantic/parameters.js";
import type { Occurrence } from "../python/semantic/search.js";
import {
  type ClassValue,
  type FunctionValue,
  instanceOf,
  nameOf,
  ownerOf,
  qualifiedName,
  isKnown,
} from "../python/semantic/values.js";
import { dottedName, lastWord } from "../python/syntax/walk.js";
import { holderName } from "./lost-names.js";
import { type Both, occurrencesIn, originOf, type Upgrade } from "./upgrade.js";
import type { Effect } from "./use.js";

export function checkOverrides(of: Both<ClassValue>, upgrade: Upgrade): Effect[] {
  if (upgrade.libraryAncestors(of.old).length === 0) return [];
  const { old, new: next } = upgrade;
  // A base class that is gone is reported where it is imported.
  if (
    next.classes.bases(of.new).filter(isResolvedClass).length < old.classes.bases(of.old).filter(isResolvedClass).length
  )
    return [];
  return old.classes.ownNames(of.old).flatMap((name): Effect[] => {
    const before = old.classes.member(of.old, name, of.old);
    const origin = upgrade.firstUpdated(before.owner && originOf(before.owner));
    const [own] = next.names.final(name, next.bodyOf(of.new));
    if (origin === undefined || !own || /^__\w+__$/.test(name)) return [];
    const effect = {
      origin,
      within: `${qualifiedName(of.new)}.${name}`,
      name: `${holderName(of.old, before, upgrade)}.${name}`,
      line: own.binding.line,
      definition: whereBound(before),
    };
    if (isUnused(of, name, origin, upgrade)) {
      const [base] = next.classes.bases(of.new).filter(isResolvedClass);
      const mend = () => ({ remedy: base ? upgrade.remedies.forName(before, base, name).remedy : {} });
      return [{ ...effect, kind: "override-unused", isSure: true, mend }];
    }
    const duckType = incompatibleDuckType(of, name, upgrade);
    if (duckType)
      return [
        {
          ...effect,
          kind: "override-mismatch",
          isSure: true,
          line: duckType.node.line,
          module: duckType.place.frame.module,
        },
      ];
    const mismatch = mismatchOf(of, name, origin, upgrade);
    return mismatch ? [{ ...effect, kind: "override-mismatch", isSure: true, ...mismatch }] : [];
  });
}

function isUnused(of: Both<ClassValue>, name: string, origin: string, upgrade: Upgrade): boolean {
  const isRead = ({ expression }: Occurrence) => {
    return (
      (expression.kind === "attribute" && expression.name === name) ||
      (expression.kind === "string" && expression.value === name)
    );
  };
  const inBases = (model: Model, subclass: ClassValue) => {
    const bases = model.classes
      .resolutionOrder(subclass)
      .filter(isResolvedClass)
      .filter((base) => upgrade.isOutside(base));
    return bases.some((base) => model.search.everywhere(model.bodyOf(base), name).some(isRead));
  };
  if (inBases(upgrade.new, of.new)) return false;
  const { status } = upgrade.new.classes.member(of.new, name, of.new);
  // An override that the subclass calls itself still has an effect.
  const clientClasses = upgrade.new.classes
    .resolutionOrder(of.new)
    .filter(isResolvedClass)
    .filter((one) => !upgrade.isOutside(one));
  if (status === "unknown" || isCalled(name, clientClasses, upgrade.new)) return false;
  const isCalledByBase = inBases(upgrade.old, of.old);
  // A method that still exists, and that the base class never called, is meant for outside callers.
  if (status === "found" && !isCalledByBase) return false;
  const isReadElsewhere = occurrencesIn(origin, name, upgrade.new).some(isRead);
  if (status === "missing" && isCalledByBase) return true;
  return !isReadElsewhere && (isCalledByBase || occurrencesIn(origin, name, upgrade.old).some(isRead));
}

/** A call from a private method that nothing calls, and that overrides nothing, does not count. */
function isCalled(name: string, clientClasses: readonly ClassValue[], model: Model): boolean {
  const callersOf = (method: string) =>
    clientClasses
      .flatMap((one) => model.search.everywhere(model.bodyOf(one), method))
      .filter(({ expression }) => dottedName(expression) === `self.${method}`);
  return callersOf(name).some(({ frame: { definition } }) => {
    const [caller, owner] = definition ? [nameOf(definition), ownerOf(definition)] : [""];
    if (!owner || !/^_[a-z]/.test(caller)) return true;
    return callersOf(caller).length > 0 || model.classes.member(owner, caller, owner).status !== "missing";
  });
}

function mismatchOf(
  of: Both<ClassValue>,
  name: string,
  origin: string,
  upgrade: Upgrade,
): Pick<Effect, "parameter" | "mend"> | null {
  const parametersOf = (model: Model, subclass: ClassValue, after?: ClassValue) => {
    const members = model.classes.member(subclass, name, after).values();
    const method = soleValue(
      model.attributes.bound(
        members.filter((one) => one.kind !== "function" || one.role !== "property"),
        instanceOf(subclass, true),
      ),
    );
    const parameters = method?.kind === "function" ? declaredParameters(method) : null;
    return method?.kind === "function" && parameters && { method, parameters };
  };
  const [own, before, after] = [
    parametersOf(upgrade.new, of.new),
    parametersOf(upgrade.old, of.old, of.old),
    parametersOf(upgrade.new, of.new, of.new),
  ];
  if (!own || !before || !after || upgrade.new.decorators.wrappers(own.method).length > 0) return null;
  if (formatParameters(own.parameters) === formatParameters(after.parameters)) return null;
  const [misfit] = misfitsOf(own.parameters, after, origin, upgrade.new);
  if (!misfit || misfitsOf(own.parameters, before, origin, upgrade.old).length > 0) return null;
  const parameter =
    "parameter" in misfit ? misfit.parameter : after.parameters.positional[own.parameters.positional.length]?.name;
  return {
    // The report words `parameter` as an extra argument, so it is left out when an argument is missing instead.
    parameter: misfit.kind === "missing" ? undefined : parameter,
    mend: () => ({
      remedy: { signature: { from: formatParameters(before.parameters), to: formatParameters(after.parameters) } },
    }),
  };
}

/** The ways in which an override rejects the calls that a release makes to the base class's method. */
function misfitsOf(
  override: Parameters,
  base: { method: FunctionValue; parameters: Parameters },
  origin: string,
  model: Model,
): ArgumentMismatch[] {
  const name = base.method.node.kind === "def" ? base.method.node.name : "";
  return occurrencesIn(origin, `.${name}`, model).flatMap(({ expression: call, ...place }) => {
    if (call.kind !== "call" || call.callee.kind !== "attribute" || call.callee.name !== name) return [];
    const { object } = call.callee;
    if ((object.kind === "call" && lastWord(object.callee) === "super") || model.conditions.at(place) === NEVER)
      return [];
    const callees = model.evaluate(call.callee, place).filter(isKnown);
    const isTraced = callees.some(
      (callee) => callee.kind === "function" && callee.node === base.method.node && callee.self,
    );
    // A call on an object of unknown type counts only if the method's name is unlikely to belong to another class.
    if (!isTraced && (callees.length > 0 || !/[a-z]_[a-z]/.test(name))) return [];
    const passed = model.calls.argumentsOf(call, place);
    const catchesTypeError = model.conditions
      .handlerFor("TypeError", place)
      ?.types.some((type) => lastWord(type) === "TypeError");
    return catchesTypeError || bindArguments(base.parameters, passed).misfits.length > 0
      ? []
      : bindArguments(override, passed).misfits;
  });
}
