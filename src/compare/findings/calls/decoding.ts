import type { Call, Expression } from "../../../python/syntax/tree.js";
import { descendants, dottedName } from "../../../python/syntax/walk.js";
import { DECODES, HIDING_CODEC } from "./apis.js";
import { literal } from "./literals.js";
import type { Scope } from "./scope.js";

/** The decoder's name, if the call decodes data. `apis` are the APIs that its callee may refer to. */
export function decoderOf(
  { callee, arguments: list }: Call,
  apis: readonly string[],
  scope: Scope,
): string | undefined {
  const [first, second] = list.map(({ value }) => value);
  if (apis.includes("codecs.decode") && HIDING_CODEC.test(literal(second, scope) ?? "")) return "codecs.decode";
  if (apis.includes("chr") || (apis.includes("map") && first && dottedName(first) === "chr")) return "chr";
  if (isListOfNumbers(first) && (apis.includes("bytes") || apis.includes("bytearray"))) return "bytes";
  if (callee.kind === "attribute" && callee.name === "decrypt") return "decrypt";
  return apis.find((api) => DECODES.test(api));
}

function isListOfNumbers(list: Expression | undefined): boolean {
  return list?.kind === "sequence" && list.items.length > 1 && list.items.every(({ kind }) => kind === "constant");
}

/** Whether a comprehension uses XOR, as in `byte ^ key for byte in data`. */
export function hasXor(elements: readonly Expression[]): boolean {
  return elements.some((element) =>
    descendants(element).some((one) => one.kind === "operation" && one.operator === "^"),
  );
}
