// Finds statements and expressions in a body, and parses only the parts whose text may hold them.
import type { Expression } from "../syntax/tree.js";
import { descendants } from "../syntax/walk.js";
import { mayContain } from "./filters.js";
import type { Frame, Place } from "./frame.js";
import { ModelPart } from "./part.js";
import { expressionsIn, type Step } from "./scope.js";

export interface Occurrence extends Place {
  readonly step: Step;
  readonly expression: Expression;
}

export class Search extends ModelPart {
  /** A body, and the functions and classes inside it that may hold `wanted`. */
  frames(outermost: Frame, wanted: string | RegExp): Frame[] {
    const frames = [outermost];
    for (const frame of frames) {
      for (const { statement, at } of frame.scope.steps) {
        const isDefinition = statement.kind === "def" || statement.kind === "class";
        if (isDefinition && mayContain(statement.body.text, wanted)) {
          frames.push(this.model.inside(statement, { frame, at }));
        }
      }
    }
    return frames;
  }

  /** Every expression in the statements of one body that may hold `wanted`. */
  expressions(frame: Frame, wanted: string | RegExp): Occurrence[] {
    const found: Occurrence[] = [];
    for (const step of frame.scope.steps) {
      if ("text" in step.statement && !mayContain(step.statement.text, wanted)) continue;
      for (const outermost of expressionsIn(step)) {
        for (const expression of descendants(outermost)) found.push({ frame, at: step.at, step, expression });
      }
    }
    return found;
  }

  /** The same, in the bodies inside it too. */
  everywhere(frame: Frame, wanted: string | RegExp): Occurrence[] {
    return this.frames(frame, wanted).flatMap((inner) => this.expressions(inner, wanted));
  }

  /** Whether code holds a string that is `word`, or with `asName` also a name, attribute or keyword. */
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
