import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { parseReference, referenceIn } from "../../src/github/reference.js";

test.each([
  ["acme/shop.py#12", undefined],
  ["https://github.com/acme/shop.py/pull/12", "github.com"],
  ["https://git.example:8443/acme/shop.py/pull/12/files?w=1#diff-0", "git.example:8443"],
])("%s", (text, host) => {
  expect(parseReference(text)).toEqual({ owner: "acme", repo: "shop.py", number: 12, host });
});

test.each([
  "",
  "12",
  "acme/shop",
  "acme/shop#0",
  "../..#1",
  "a/b/c#1",
  `a/b#${"9".repeat(30)}`,
  "https://github.com/a/b/issues/1",
])("%j is refused", (text) => expect(() => parseReference(text)).toThrow("does not name a pull request"));

test("a password in a wrong address is not repeated", () => {
  expect(() => parseReference("https://me:secret@github.com/acme")).toThrow("`https://github.com/acme` does not");
});

test("any text gives a reference or our own error", () => {
  const pieces = fc.array(
    fc.oneof(fc.constantFrom("https://", "a", "/", "#", "1", "/pull/", "."), fc.string({ unit: "binary" })),
  );
  const holds = (parts: string[]) => {
    try {
      return parseReference(parts.join("")).number > 0;
    } catch (error: any) {
      return error.code === "usage";
    }
  };
  expect(fc.check(fc.property(pieces, holds), { seed: 1 }).counterexample).toBeNull();
});

test.each([
  ["https://github.com/acme/shop", "github.com"],
  ["https://ci:token@GitHub.com/acme/shop.git/", "github.com"],
  ["git@github.com:acme/shop.git", "github.com"],
  ["git@github.com:/acme/shop", "github.com"],
  ["work:acme/shop", "work"],
  ["ssh://git@ssh.github.com:443/acme/shop.git", "ssh.github.com"],
  ["git://git.example/acme/shop.git", "git.example"],
])("%s is a repository on %s", (url, host) => {
  expect(referenceIn(url, "12")).toEqual({ owner: "acme", repo: "shop", number: 12, host });
});

test.each(["/srv/shop.git", "../shop", "file:///acme/shop", "https://git.example/a/b/c", "git@host:a b/c", ""])(
  "%j is no repository",
  (url) => expect(referenceIn(url, "12")).toBeNull(),
);
