import { expect, test } from "@jest/globals";
import { binary, stringMethod } from "../../../src/python/semantic/constants.js";

test("a formatted string has quotes where Python takes the repr of a string", () => {
  expect(binary("%", "%r is %s, %r", ["a", "b", 1])).toBe("'a' is b, 1");
  expect(stringMethod("{1!r} is {0!s}", "format", ["a", "b"])).toBe("'b' is a");
  expect(stringMethod("{} is {!r}", "format", ["a", "b"])).toBe("a is 'b'");
});
