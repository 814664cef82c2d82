import { expect, test } from "@jest/globals";
import { fileKind } from "../../src/report/file-kind.js";
import { changesOf } from "../support/reviews.js";

test.each([
  ["demo/core.py", "code"],
  ["demo/test/client.py", "code"],
  ["demo/locale/de/formats.py", "code"],
  ["demo/_speed.cpython-313-x86_64-linux-gnu.so", "code"],
  ["demo-1.0.data/scripts/run", "code"],
  ["start.pth", "code"],
  ["demo-1.0.dist-info/METADATA", "metadata"],
  ["demo/_vendor/six.py", "vendored"],
  ["demo.libs/libz.so.1", "vendored"],
  ["demo/tests/helpers.py", "tests"],
  ["test/a.py", "tests"],
  ["demo/test_core.py", "tests"],
  ["demo/locale/de/LC_MESSAGES/demo.mo", "translations"],
  ["demo/static/app.min.js", "minified"],
  ["demo/cacert.pem", "data"],
])("%s is %s", (path, kind) => expect(fileKind(path)).toBe(kind));

test("a bundle is told by its long lines, and Python never is", () => {
  const [patch] = changesOf([{ path: "any", new: `${"a;".repeat(5_000)}\n` }]).patches;
  expect(["demo/chunk.js", "demo/chunk.py"].map((path) => fileKind(path, patch))).toEqual(["minified", "code"]);
});
