import { importedNames } from "./aliases.js";
import { memoize, once } from "../../../model/memo.js";
import type { Program } from "./program.js";
import type { Module } from "./scope.js";
import type { TextTest } from "./telltales.js";

const CALLED_NAME = /(?<![\w.])(?:(\w+)\.)?(\w+)\(/g;

/**
 * A test for code that calls two or more of the release's own functions with a telltale. It may join them into a
 * combination while having no telltale itself.
 */
export function joinsHelpers(module: Module, program: Program): TextTest {
  const imported = once(() => importedNames(module, program));
  const isHelper = memoize((call: string) => {
    const [first = "", second] = call.split(".");
    const { from, name } = imported().get(first) ?? { from: module.name, name: first };
    const home = program.moduleNamed(second ? `${from}.${name}` : from);
    return home !== null && program.tellingFunctionsOf(home).has(second ?? name);
  });
  return (text) => {
    const calls = new Set(Array.from(text.matchAll(CALLED_NAME), ([call]) => call.slice(0, -1)));
    return calls.size > 1 && [...calls].filter(isHelper).length > 1;
  };
}
