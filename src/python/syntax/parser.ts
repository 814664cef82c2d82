import { limit, pastLimit } from "../../model/limits.js";
import { BlockBuilder } from "./blocks.js";
import type { Grammar } from "./grammar.js";
import { LineParser } from "./line-parser.js";
import { Outline } from "./outline.js";
import type { Block, Problem, PythonParser } from "./tree.js";

export function createPythonParser(grammar: Grammar): PythonParser {
  return {
    parse(text, known) {
      if (text.length > limit("pythonFileBytes")) return unparsed("pythonFileBytes");
      const outline = known ?? new Outline(text);
      if (outline.tooDeep) return unparsed("nestingDepth");
      return new BlockBuilder(outline, new LineParser(grammar)).build({ inline: null, below: outline.whole });
    },
    concrete: (text) => grammar(text, { milliseconds: limit("parseSeconds") * 1000 }),
  };
}

export function unparsed(problem: Problem): Block {
  return { statements: [], docstring: null, omission: problem, problem };
}

/** Describes the problem in a phrase for `NotChecked.why`. */
export function explainProblem(problem: Problem): string {
  return problem === "syntax" ? "not valid Python 3" : pastLimit(problem);
}
