import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@jest/globals";
import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { bumpsJson, packageJson, reviewJson } from "../../src/report/json.js";
import { buildWheel } from "../support/archives.js";
import { checkoutOf } from "../support/checkout.js";
import { startIndex } from "../support/index-server.js";
import { bumpsOf, changesOf, packageOf, pinChangeOf, reviewOf } from "../support/reviews.js";
import { ROOT, wheelwatch } from "../support/sandbox.js";
import { awkwardReview, RUNS, UNSEEN } from "./awkward.js";

const source = readFileSync(join(ROOT, "schemas/report.schema.json"), "utf8");
const EXTENDED = ["package", "change", "finding"];
// The schema lets later versions add fields. Today's output must have none that it does not describe.
const closed = JSON.parse(source, (key, value) =>
  (value?.required || value?.$ref) && !EXTENDED.includes(key) ? { ...value, unevaluatedProperties: false } : value,
);
const validate = new Ajv2020({ strict: false }).compile(closed);

function valid(json: string) {
  const document = JSON.parse(json);
  validate(document);
  expect(validate.errors).toBeNull();
  return document;
}

test("the schema is strictly valid, and refuses a document that lacks a field", () => {
  const published = new Ajv2020({ strict: true, allowUnionTypes: true }).compile(JSON.parse(source));
  const document = JSON.parse(packageJson(packageOf()));
  expect([document, { ...document, summary: undefined }].map((each) => published(each))).toEqual([true, false]);
});

test("a package holds no hunks", () => {
  const json = packageJson(packageOf(changesOf([{ path: "a.py", old: "before\n", new: "after\n" }])));
  expect(valid(json).files).toEqual([{ status: "modified", path: "a.py", oldSize: 7, newSize: 6 }]);
  expect(json).not.toContain("after");
});

test("a pin is listed once, with its versions and every place that holds it", () => {
  const changes = ["a.txt", "b.txt"].map((file) => pinChangeOf("demo", null, "1.1", file));
  const repins = [{ kind: "hash", names: ["a"], message: "Changes.", locations: [] }] as const;
  const locations = ["a.txt", "b.txt"].map((file) => ({ file, line: 1 }));
  expect(valid(bumpsJson(bumpsOf({ changes, repins }))).changes).toEqual([
    { name: "demo", from: null, to: "1.1", locations },
  ]);
});

test("an empty review has every list", () => expect(valid(reviewJson(reviewOf())).packages).toEqual([]));

test("what the commands print holds to the schema", async () => {
  const index = await startIndex({
    files: [
      buildWheel({ version: "1.0", files: { "demo/__init__.py": "def old(): ...\n" } }),
      buildWheel({ version: "2.0", files: { "demo/__init__.py": "", "x.pth": "import os\n" } }),
      buildWheel({ name: "fresh", files: { "fresh.py": "" } }),
    ],
  });
  const app = { "app.py": "from demo import old\n" };
  const { root: cwd } = checkoutOf(
    { ...app, "requirements.txt": "demo==1.0\ngone==1\nwide>=1\nlib @ git+https://x.example/lib@v1\n" },
    { ...app, "requirements.txt": "demo==2.0\nfresh==1.0\nwide>=2\nlib @ git+https://x.example/lib@v2\n" },
  );
  const print = async (...args: string[]) => {
    const { stdout } = await wheelwatch([...args, "--format", "json"], {
      cwd,
      env: { WHEELWATCH_INDEX_URL: index.url },
    });
    return valid(stdout);
  };
  try {
    expect((await print("review")).packages[0].impact).toHaveLength(1);
    expect((await print("diff", "demo", "1.0", "2.0")).summary.added).toBe(1);
    expect((await print("bumps")).changes).toHaveLength(3);
  } finally {
    await index.close();
  }
});

test("whatever strangers write comes back unchanged, and holds nothing that a terminal would obey", () => {
  fc.assert(
    fc.property(awkwardReview, (review) => {
      const json = reviewJson(review);
      expect(json).not.toMatch(UNSEEN);
      expect(valid(json).packages.map(({ files }: any) => files)).toEqual(review.packages.map(({ files }) => files));
      expect(valid(packageJson(review.packages[0]!)).name).toBe(review.packages[0]!.name);
    }),
    RUNS,
  );
});
