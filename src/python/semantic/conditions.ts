// Decides how likely a line is to run in one environment.
//
//     try: from click import MultiCommand    # succeeds with one release, and fails with another
//     except ImportError: OLD = False        # so this arm is known to run, or not to
//     if isinstance(x, Group): x.commands    # and a test narrows the type of `x`
import { memoize } from "../../model/memo.js";
import type { Expression, Handler } from "../syntax/tree.js";
import { dottedName, flatten, lastWord } from "../syntax/walk.js";
import { isTruthy } from "./constants.js";
import { catches, type Failure, failureOf } from "./failures.js";
import type { Frame, Place } from "./frame.js";
import type { Source } from "./lookup.js";
import { ModelPart } from "./part.js";
import { armsAround, type Attempt, type Flow, flowsTo, type Scope, type Step } from "./scope.js";
import { instanceOf, isKnown, isNone, type Value, type Values } from "./values.js";

/** `RARE` and `USUAL` assume the expected Python version, on Linux, with every optional package installed. */
export type Likelihood = 0 | 1 | 2 | 3 | 4;
export const [NEVER, RARE, MAYBE, USUAL, ALWAYS] = [0, 1, 2, 3, 4] as const;

const OPPOSITE = [ALWAYS, USUAL, MAYBE, RARE, NEVER] as const;
const least = (a: Likelihood, b: Likelihood) => (a < b ? a : b);
const most = (a: Likelihood, b: Likelihood) => (a > b ? a : b);
/** How far back to look for tests that narrow a name. The limit keeps the time linear in a function's length. */
const MAX_NARROWING_TESTS = 40;

export function truthOf(values: Values): Likelihood {
  const truths = values.map((value) => {
    if (value.kind === "literal") return { holds: isTruthy(value.value), isRare: value.isRare };
    if (value.kind === "module" || value.kind === "class" || value.kind === "function") return { holds: true };
    const contents = value.kind === "collection" ? value.contents() : null;
    return { holds: contents?.isExact ? contents.entries.length > 0 : null };
  });
  const common = truths.filter(({ isRare }) => !isRare);
  for (const holds of [true, false]) {
    if (truths.length > 0 && truths.every((truth) => truth.holds === holds)) return holds ? ALWAYS : NEVER;
    if (common.length > 0 && common.every((truth) => truth.holds === holds)) return holds ? USUAL : RARE;
  }
  return MAYBE;
}

const flowsToEnd = memoize(({ end }: Scope) => new Set(flowsTo(end)), new WeakMap());

export class Conditions extends ModelPart {
  truth(test: Expression, place: Place): Likelihood {
    return this.model.options.isCautious ? MAYBE : truthOf(this.model.evaluate(test, place));
  }

  /** How likely a place is to be reached, given that its body runs. */
  at({ frame, at }: Place): Likelihood {
    return this.of(at.flow, frame);
  }

  of(flow: Flow, frame: Frame): Likelihood {
    if (this.model.options.isCautious) return MAYBE;
    // A chain of flows can be as long as its function, so recursion could overflow the stack.
    const pending: Flow[] = [];
    let link: Flow | null = flow;
    for (; link && typeof frame.memory.get(link) !== "number"; link = link.before) pending.push(link);
    let likelihood = link ? (frame.memory.get(link) as Likelihood) : ALWAYS;
    for (const next of pending.reverse()) {
      const before: Likelihood = likelihood;
      const own = () => (before === NEVER ? NEVER : least(before, this.#assumingImportSucceeds(next, frame)));
      likelihood = this.model.remember<Likelihood>(frame, next, own, least(before, MAYBE));
    }
    return likelihood;
  }

  /** What a statement in a `try` raises in this environment, judging only by names and signatures. */
  failure(step: Step, frame: Frame): Failure | null {
    return this.model.remember(frame, step, () => failureOf(step, frame, this.model), null);
  }

  /** The handler in the same body that catches an error raised at a place. */
  handlerFor(error: string, { at }: Place): Handler | null {
    for (const arm of armsAround(at)) {
      const attempt = arm.choice?.kind === "try" && arm === arm.choice.arms[0] ? arm.choice.attempt : null;
      const handler = attempt && at.order < attempt.end && attempt.handlers.find((one) => catches(one, error));
      if (handler) return handler;
    }
    return null;
  }

  /** The failure of the first statement in a `try` that is certain to fail. */
  firstFailure({ steps }: Attempt, frame: Frame): Failure | null {
    for (const step of steps) {
      const failure = this.failure(step, frame);
      if (failure?.isSure) return failure;
    }
    return null;
  }

  /** A module in use must have imported successfully, so a check that would abort the import is assumed to pass. */
  #assumingImportSucceeds(flow: Flow, frame: Frame): Likelihood {
    const own = this.#ofLink(flow, frame);
    return own === RARE && !frame.definition && flowsToEnd(frame.scope).has(flow) ? USUAL : own;
  }

  #ofLink(flow: Flow, frame: Frame): Likelihood {
    switch (flow.kind) {
      case "start":
      case "assumed":
        return ALWAYS;
      case "unreachable":
        return NEVER;
      case "maybe":
        return MAYBE;
      case "test": {
        const truth = this.truth(flow.test, { frame, at: flow.at });
        return flow.holds ? truth : OPPOSITE[truth];
      }
      case "join":
        return flow.flows.map((one) => this.of(one, frame)).reduce(most, NEVER);
      case "succeeded": {
        const failure = this.failure(flow.step, frame);
        return failure ? (failure.isSure ? NEVER : USUAL) : ALWAYS;
      }
      case "caught":
        return this.#caught(flow.attempt, flow.handler, frame);
    }
  }

  #caught(attempt: Attempt, handler: Handler, frame: Frame): Likelihood {
    const { handlers, steps } = attempt;
    const failure = this.firstFailure(attempt, frame);
    if (failure) return handlers.find((one) => catches(one, failure.error)) === handler ? ALWAYS : NEVER;
    const onlyBinds = steps.every(({ statement }) => {
      if (statement.kind === "import" || statement.kind === "from") return true;
      const value = statement.kind === "assign" ? statement.value : null;
      return value !== null && (value.kind === "constant" || value.kind === "string" || dottedName(value) !== null);
    });
    const catchesOnlyImportErrors =
      handler.types.length > 0 &&
      handler.types.every((type) => /^(?:Import|ModuleNotFound)Error$/.test(lastWord(type)));
    if (!onlyBinds && !catchesOnlyImportErrors) return MAYBE;
    const isPlain = steps.every(({ statement }) => flatten([statement]).length === 1);
    const imports = steps.some(({ statement }) => statement.kind === "import" || statement.kind === "from");
    return (onlyBinds || imports) && isPlain && steps.every((step) => !this.failure(step, frame)) ? NEVER : RARE;
  }

  /** Keeps the values that are consistent with the conditions tested since `name` was bound. */
  narrow(values: Values, name: string, sources: readonly Source[], { frame, at }: Place): Values {
    if (this.model.options.isCautious || at.flow.before === null) return values;
    const own = sources.filter((source) => source.frame === frame.withoutLocals);
    const since = Math.max(-1, ...own.map(({ binding }) => binding.at.order).filter((order) => order < at.order));
    const tests = [];
    let flow: Flow | null = at.flow;
    for (let count = 0; flow && count < MAX_NARROWING_TESTS; flow = flow.before, count++) {
      if ("test" in flow && flow.at.order >= since) tests.push(flow);
    }
    return tests.reduceRight(
      (left, { test, holds, at }) => this.#narrowByTest(left, name, test, holds, { frame, at }),
      values,
    );
  }

  #narrowByTest(values: Values, name: string, test: Expression, holds: boolean, place: Place): Values {
    if (dottedName(test) === name) return holds ? values.filter((value) => truthOf([value]) !== NEVER) : values;
    if (test.kind === "operation") {
      const { operator, operands } = test;
      const [first, second] = operands;
      if (operator === "not" && first) return this.#narrowByTest(values, name, first, !holds, place);
      if (operator === (holds ? "and" : "or")) {
        return operands.reduce((left, operand) => this.#narrowByTest(left, name, operand, holds, place), values);
      }
      const isNotNone = operator === (holds ? "is not" : "is") && second?.kind === "constant" && second.text === "None";
      return isNotNone && first && dottedName(first) === name ? values.filter((value) => !isNone(value)) : values;
    }
    const [subject, types] = test.kind === "call" && dottedName(test.callee) === "isinstance" ? test.arguments : [];
    if (!subject || !types || dottedName(subject.value) !== name) return values;
    const { classes, collections } = this.model;
    const wanted = this.model.evaluate(types.value, place).flatMap((type) => {
      return type.kind === "collection" ? collections.each(type, place) : type;
    });
    const fits = (value: Value) =>
      value.kind === "instance" && wanted.some((type) => type.kind === "class" && classes.inherits(value.of, type));
    if (!holds) return values.filter((value) => !fits(value));
    if (values.some(fits)) return values.filter(fits);
    return wanted
      .flatMap((type) =>
        type.kind === "class" ? instanceOf(type, false) : this.model.annotations.instancesOfType(type),
      )
      .filter((value, _, all) => isKnown(value) || all.length === 1);
  }
}
