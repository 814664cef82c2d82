import { expect, test } from "@jest/globals";
import { pastLimit } from "../../src/model/limits.js";
import { formatBytes, formatCount, quote, quoteSome } from "../../src/model/text.js";

test.each([
  [0, "0 B"],
  [999, "999 B"],
  [1_040, "1 kB"],
  [1_250_000, "1.3 MB"],
  [999_600, "1 MB"],
  [-306_000, "-306 kB"],
])("%d bytes are %s", (bytes, text) => expect(formatBytes(bytes)).toBe(text));

test("counts are grouped", () => expect(formatCount(1234567)).toBe("1,234,567"));

test("quoted text cannot close its quote or start a line", () => expect(quote("a`b\nc")).toBe("`a\\x60b c`"));

test("a long list is counted", () => expect(quoteSome(["a", "b", "c", "d"], 2)).toBe("`a`, `b` and 2 more"));

test("a limit names itself", () => expect(pastLimit("redirects")).toBe("past the limit of 10 redirects"));
