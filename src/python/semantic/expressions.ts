import { once } from "../../model/memo.js";
import type { Expression, ExpressionOf } from "../syntax/tree.js";
import { childrenOf, dottedName } from "../syntax/walk.js";
import { ALWAYS, NEVER, RARE, truthOf, USUAL } from "./conditions.js";
import { asText, binary, fold, isTruthy } from "./constants.js";
import type { Place } from "./frame.js";
import { ModelPart } from "./part.js";
import { afterTest } from "./scope.js";
import { external, isKnown, isNone, hasSource, literal, UNKNOWN, type Value, type Values } from "./values.js";

const NEGATED = new Map([
  ["!=", "=="],
  ["is not", "is"],
  ["not in", "in"],
]);
const COMPARISON = /not in|is not|\S+/g;
const KEYWORDS = new Map([
  ["True", true],
  ["False", false],
  ["None", null],
]);

/** Evaluates each kind of expression. Call `Model.evaluate` instead, which caches the results. */
export class Expressions extends ModelPart {
  evaluate(expression: Expression, place: Place): Values {
    const { model } = this;
    switch (expression.kind) {
      case "name": {
        const { values, sources } = model.names.lookup(expression.name, place);
        const current = model.collections.withMutations(values(), expression.name, sources, place);
        return model.conditions.narrow(current, expression.name, sources, place);
      }
      case "attribute":
        return this.#attribute(expression, place);
      case "call": {
        const passed = once(() => model.calls.argumentsOf(expression, place));
        return model.evaluate(expression.callee, place).flatMap((callee) => model.calls.result(callee, passed, place));
      }
      case "subscript":
        return model.evaluate(expression.object, place).flatMap((object) => this.#subscript(object, expression, place));
      case "string":
        return expression.bytes && !model.options.isCautious ? external("bytes()") : literal(expression.value);
      case "template": {
        const parts = expression.parts.map((part) => model.evaluate(part, place));
        const joined = fold(parts, (...texts) =>
          texts.map(asText).includes(undefined) ? undefined : texts.map(asText).join(""),
        );
        return joined.flatMap((value) => (isKnown(value) ? value : external("str()")));
      }
      case "constant": {
        const value = KEYWORDS.has(expression.text) ? KEYWORDS.get(expression.text) : Number(expression.text);
        return value === undefined || Number.isNaN(value) ? UNKNOWN : literal(value);
      }
      case "sequence":
      case "dict":
      case "comprehension":
        return model.collections.display(expression, place);
      case "conditional": {
        const truth = model.conditions.truth(expression.test, place);
        const [, value, otherwise] = this.children(expression, place);
        const arms = [...(truth === NEVER ? [] : [value]), ...(truth === ALWAYS ? [] : [otherwise])];
        return arms.flatMap((arm) => (arm ? model.evaluate(...arm) : []));
      }
      case "lambda":
        return [model.decorators.functionOf(expression, place)];
      case "named":
        return model.evaluate(expression.value, place);
      case "operation":
        return this.#operation(expression, place);
      case "starred":
        return UNKNOWN;
    }
  }

  /** An expression's direct children, each with the place where it is evaluated. A lambda's body is left out. */
  children(expression: Expression, place: Place): [Expression, Place][] {
    const after = (from: Place, test: Expression, holds: boolean) => ({ ...from, at: afterTest(from.at, test, holds) });
    if (expression.kind === "comprehension") return this.model.collections.partsOf(expression, place);
    if (expression.kind === "conditional") {
      const { test, value, otherwise } = expression;
      return [
        [test, place],
        [value, after(place, test, true)],
        [otherwise, after(place, test, false)],
      ];
    }
    const children = childrenOf(expression).slice(0, expression.kind === "lambda" ? -1 : undefined);
    const operator = expression.kind === "operation" ? expression.operator : "";
    let next = place;
    return children.map((child) => {
      const own = next;
      if (operator === "and" || operator === "or") next = after(own, child, operator === "and");
      return [child, own];
    });
  }

  /** After `a.b = c`, reading `a.b` in the same body gives `c`. */
  #attribute(expression: ExpressionOf<"attribute">, place: Place): Values {
    const { attributes, conditions, names, options } = this.model;
    const dotted = dottedName(expression);
    const assigned = dotted === null ? null : names.assigned(dotted, place);
    const isSettled = assigned?.isBound && !options.isCautious && assigned.values.some(hasSource);
    const objects = isSettled ? [] : this.model.evaluate(expression.object, place);
    const inherent = objects.flatMap((object) => attributes.get(object, expression.name).values());
    const values = [...(assigned?.values ?? []), ...inherent];
    return dotted === null ? values : conditions.narrow(values, dotted, assigned?.sources ?? [], place);
  }

  #subscript(object: Value, expression: ExpressionOf<"subscript">, place: Place): Values {
    const isType =
      object.kind === "type" || (object.kind === "external" && this.model.annotations.isGeneric(object.name));
    if (isType) return [{ kind: "type", expression, place }];
    return this.model.collections.item(object, this.model.evaluate(expression.index, place), place);
  }

  #operation(expression: ExpressionOf<"operation">, place: Place): Values {
    const { operator, operands } = expression;
    if (operator === "and" || operator === "or") return this.#shortCircuit(expression, place);
    if (operator.startsWith("yield")) return UNKNOWN;
    const [first = UNKNOWN, ...rest] = operands.map((operand) => this.model.evaluate(operand, place));
    if (operator === "await") return first;
    if (operator === "not") return negate(first);
    if (operator === ":") return fold([first, ...rest], (...bounds) => bounds);
    if (rest.length === 0)
      return fold([first], (one) => (operator === "-" && typeof one === "number" ? -one : undefined));
    if (operator === "|" && first.some(({ kind }) => kind === "class" || kind === "type" || kind === "external")) {
      return [{ kind: "type", expression, place }];
    }
    const comparisons = /^(?:[<>=!]=?|is|in|not)(?: |$)/.test(operator) ? operator.match(COMPARISON) : null;
    if (!comparisons) return rest.reduce((left, right) => this.#combine(operator, left, right), first);
    const results = rest.map((right, index) =>
      this.#compare(comparisons[index] ?? "", rest[index - 1] ?? first, right),
    );
    return results.length === 1 ? results.flat() : fold(results, (...truths) => truths.every(isTruthy));
  }

  #shortCircuit(expression: ExpressionOf<"operation">, place: Place): Values {
    const isOr = expression.operator === "or";
    const values: Value[] = [];
    const operands = this.children(expression, place);
    let isRare = false;
    for (const [index, [operand, at]] of operands.entries()) {
      const options = this.model.evaluate(operand, at);
      const isLast = index === operands.length - 1 || this.model.options.isCautious;
      const ending = options.filter((value) => isLast || truthOf([value]) !== (isOr ? NEVER : ALWAYS));
      for (const value of ending) values.push(isRare && value.kind === "literal" ? { ...value, isRare } : value);
      const truth = this.model.conditions.truth(operand, at);
      if (truth === (isOr ? ALWAYS : NEVER)) break;
      isRare ||= truth === (isOr ? USUAL : RARE);
    }
    return values;
  }

  #combine(operator: string, left: Values, right: Values): Values {
    const joined = operator === "+" || operator === "|" ? this.model.collections.joined(left, right) : null;
    const values = joined ?? fold([left, right], (a, b) => binary(operator, a, b));
    const type = left.length === 1 && /^[+%]$/.test(operator) ? this.model.library.textType(left[0]) : null;
    return type ? values.flatMap((value) => (isKnown(value) ? value : external(type))) : values;
  }

  #compare(operator: string, left: Values, right: Values): Values {
    const positive = NEGATED.get(operator);
    if (positive) return negate(this.#compare(positive, left, right));
    if (operator === "in") return right.flatMap((container) => this.model.collections.contains(container, left));
    if (right.length !== 1 || !right.every(isNone)) return fold([left, right], (a, b) => binary(operator, a, b));
    return left.flatMap((value) => {
      if (value.kind === "literal") return literal(value.value === null, value.isRare);
      return hasSource(value) || value.kind === "collection" ? literal(false) : UNKNOWN;
    });
  }
}

function negate(values: Values): Values {
  return values.flatMap((value) => {
    if (value.kind === "literal") return literal(!isTruthy(value.value), value.isRare);
    const truth = truthOf([value]);
    return truth === ALWAYS || truth === NEVER ? literal(truth === NEVER) : UNKNOWN;
  });
}
