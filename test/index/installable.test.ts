import { expect, test } from "@jest/globals";
import { DEFAULT_SOURCE } from "../../src/model/bumps.js";
import { connect, pathsOf, pin, sdist, serve, setUp, wheel } from "./harness.js";

const target = { python: "3.10", platform: "manylinux_2_28_x86_64" };
const request = { name: "demo", pin: pin("1.0"), target };

test("a pin's wheel is the target's, for one page", async () => {
  const tags = ["cp39-cp39-manylinux2014_x86_64", "cp310-cp310-manylinux2014_x86_64", "cp310-cp310-win_amd64"];
  const { index, catalog } = await setUp([sdist("1.0"), ...tags.map((tag) => wheel("1.0", tag))]);
  expect(await catalog.wheelFor(request)).toMatchObject({
    file: { filename: `demo-1.0-${tags[1]}.whl` },
    private: false,
  });
  expect(pathsOf(index)).toEqual(["/simple/demo/"]);
  await expect(catalog.wheelFor({ ...request, pin: pin("9") })).rejects.toThrow("lists no wheel or sdist of `demo 9`");
});

test("a pin on a private index is private, and asks no other", async () => {
  const [open, own] = [await serve(), await serve({ files: [wheel("1.0")] })];
  const { catalog } = await connect(open.url, { list: [{ url: own.url }] });
  const source = { kind: "index", url: own.url } as const;
  expect((await catalog.wheelFor({ ...request, pin: pin("1.0", { source }) })).private).toBe(true);
  expect(open.requests).toEqual([]);
  expect(catalog.scopeOf("demo", source)).not.toBe(catalog.scopeOf("demo", DEFAULT_SOURCE));
});

test.each(["json", "html"])("later versions on a %s index are those that the target could take", async (format) => {
  const needing = (version, python) => wheel(version, undefined, { "requires-python": python });
  const files = [
    ...["1.10", "1.0", "0.9", "2.0rc1"].map((version) => wheel(version)),
    sdist("1.2"),
    wheel("1.3", undefined, { yanked: true }),
    wheel("1.4", "cp312-cp312-manylinux2014_x86_64"),
    needing("1.5", ">=3.10.2"),
    needing("3.0", ">=3.11"),
  ];
  const { catalog } = await setUp(files, { format });
  const after = (version) => catalog.versionsAfter({ name: "demo", version, source: DEFAULT_SOURCE, target });
  expect(await after("1.0")).toEqual(["1.2", "1.5", "1.10"]);
  expect(await after(null)).toEqual(["0.9", "1.0", "1.2", "1.5", "1.10"]);
});
