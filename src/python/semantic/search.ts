// Finds statements and expressions in a body, and parses only the parts whose text may contain them.
import { append } from "../../model/group.js";
import { memoize } from "../../model/memo.js";
import type { Call, ClassDefinition, Expression, FunctionDefinition } from "../syntax/tree.js";
import { descendants, isDefinition, sourceTextOf, lastWord } from "../syntax/walk.js";
import { mayContain, statementMayContain, passesFilter } from "./filters.js";
import type { Frame, Place } from "./frame.js";
import { ModelPart } from "./part.js";
import { expressionsIn, type Scope, type Step } from "./scope.js";

export interface Occurrence extends Place {
  readonly step: Step;
  readonly expression: Expression;
}

export class Search extends ModelPart {
  /** A body, and the functions and classes inside it whose text may contain `wanted`. */
  frames(outermost: Frame, wanted: string | RegExp): Frame[] {
    const frames = [outermost];
    for (const frame of frames) {
      for (const { statement, at } of frame.scope.steps) {
        if (isDefinition(statement) && mayContain(statement.body.text, wanted)) {
          frames.push(this.model.inside(statement, { frame, at }));
        }
      }
    }
    return frames;
  }

  /** Every expression in those statements of one body whose text may contain `wanted`. */
  expressions(frame: Frame, wanted: string | RegExp): Occurrence[] {
    const found: Occurrence[] = [];
    for (const step of frame.scope.steps) {
      if (!statementMayContain(step.statement, wanted)) continue;
      for (const outermost of expressionsIn(step)) {
        for (const expression of descendants(outermost)) found.push({ frame, at: step.at, step, expression });
      }
    }
    return found;
  }

  /** Like `expressions`, but also searches nested functions and classes. */
  everywhere(frame: Frame, wanted: string | RegExp): Occurrence[] {
    return this.frames(frame, wanted).flatMap((inner) => this.expressions(inner, wanted));
  }

  /** The calls of a name or attribute, in a body and in those inside it. */
  calls(frame: Frame, word: string): (Occurrence & { readonly expression: Call })[] {
    const steps = passesFilter(false) ? frame.scope.steps : (stepsByCallee(frame.scope).get(word) ?? []);
    return steps.flatMap((step) => {
      const { statement, at } = step;
      const own = callsIn(step)
        .filter(({ callee }) => lastWord(callee) === word)
        .map((expression) => ({ frame, at, step, expression }));
      const mayContainMore = isDefinition(statement) && passesFilter(calleesIn(statement).has(word));
      return mayContainMore ? [...own, ...this.calls(this.model.inside(statement, { frame, at }), word)] : own;
    });
  }

  /** Whether the code has `word` as a string, or with `asName` also as a name, attribute or keyword argument. */
  mentions(frame: Frame, word: string, asName = false): boolean {
    const isWritten = ({ expression }: Occurrence) => {
      if (expression.kind === "string") return expression.value === word;
      if (!asName) return false;
      if (expression.kind === "call") return expression.arguments.some(({ keyword }) => keyword === word);
      return "name" in expression && expression.name === word;
    };
    return this.frames(frame, word).some((inner) => {
      return (asName && inner.scope.bindings.has(word)) || this.expressions(inner, word).some(isWritten);
    });
  }
}

function callsIn(step: Step): Call[] {
  return expressionsIn(step).flatMap((outermost) => descendants(outermost).filter((one) => one.kind === "call"));
}

/** The identifiers that are followed by an opening parenthesis. */
function calledWords(text: string): string[] {
  return text.match(/(?<![\w\x80-\uffff])[\w\x80-\uffff]+(?=[\s\\)]{0,40}\()/g) ?? [];
}

const calleesIn = memoize(
  ({ body }: FunctionDefinition | ClassDefinition) => new Set(calledWords(body.text)),
  new WeakMap(),
);

/** For each identifier, the steps that appear to call it, or that define a function or class that does. */
const stepsByCallee = memoize(({ steps }: Scope) => {
  const byWord = new Map<string, Step[]>();
  for (const step of steps) {
    const { statement } = step;
    const text = sourceTextOf(statement);
    const own = text === null ? callsIn(step).map(({ callee }) => lastWord(callee)) : calledWords(text);
    for (const word of new Set([...own, ...(isDefinition(statement) ? calleesIn(statement) : [])]))
      append(byWord, word, step);
  }
  return byWord;
}, new WeakMap());
