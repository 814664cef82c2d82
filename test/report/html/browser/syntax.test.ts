import { expect, test } from "@jest/globals";
import { languageOf } from "../../../../src/report/html/browser/languages.js";
import { tokensOf } from "../../../../src/report/html/browser/syntax.js";

function keywords(lines: string[]) {
  return tokensOf(lines, languageOf("a.py")!).flatMap((tokens, index) =>
    tokens
      .filter(({ className }) => className === "hljs-keyword")
      .map(({ start, end }) => lines[index]!.slice(start, end)),
  );
}

test.each([
  ["after characters that HTML escapes", ["x = a < b & '>' if c else d"], ["if", "else"]],
  ["around a docstring", ["def f():", '    """', "    Use it if needed.", '    """', "    return"], ["def", "return"]],
  ["after the end of a docstring", ["    Use it if needed.", '    """', "    return 1"], ["return"]],
  ["after a docstring that ends in a line", ['    if needed."""', "    return 1"], ["return"]],
  ["after a docstring's last section", ["    Example:", "        f(a)", '    """', "    return 1"], ["return"]],
  ["after a first line that ends a docstring", ['    """', "    return 1"], ["return"]],
  ["after a first line that begins one", ['"""', "Use it if needed.", '"""', "import a"], ["import"]],
  ["before a string that stays open", ["import a", 'text = r"""', "if not"], ["import"]],
  ["nowhere in a very long line", [`import ${"a".repeat(500)}`, "pass"], ["pass"]],
])("finds keywords %s", (_, lines, expected) => {
  expect(keywords(lines)).toEqual(expected);
});
