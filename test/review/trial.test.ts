import { expect, test } from "@jest/globals";
import { listDependencies } from "../../src/bumps/find-bumps.js";
import { bumpsTo } from "../../src/bumps/trial.js";
import { bumpsOf } from "../bumps/change.js";
import { buildWheel } from "../support/archives.js";
import { parseInThisThread } from "../../src/review/parsing.js";
import { changeOf, indexOf, pipelineOn } from "../support/pipeline.js";

const files = ["demo", "other"].flatMap((name) =>
  ["1.0", "2.0", "3.0"].map((version) => buildWheel({ name, version })),
);
const pins = (text: string) => ({ "requirements.txt": text });
const updatesIn = ({ packages }) => packages.map(({ name, from, to }) => `${name} ${from?.version} > ${to.version}`);

test("a trial gives the bumps that the pull request would", async () => {
  const project = (version: string) => ({
    "requirements/base.txt": `-i https://index.example/simple\ndemo[x]==${version} ; os_name == "posix"\nother==${version}\nsteady==1\n`,
    "requirements/dev.txt": `demo==${version}\n`,
    ".python-version": "3.11\n",
  });
  const current = await listDependencies(changeOf({}, project("1")).head, () => false, parseInThisThread);
  const versions = new Map(Object.entries({ demo: "2", other: "2", steady: "1.0" }));
  expect(bumpsTo(current, (name) => versions.get(name))).toEqual(await bumpsOf(project("1"), project("2")));
});

test.each([
  ["demo==1.0", { name: "Demo" }, ["demo 1.0 > 3.0"]],
  ["demo==1.0", { name: "demo", version: "2.0" }, ["demo 1.0 > 2.0"]],
  ["demo==3.0", { name: "demo" }, []],
  ["demo<2", { name: "demo" }, ["demo 1.0 > 3.0"]],
  ["demo==1.0", { name: "other" }, ["other undefined > 3.0"]],
])("with %s, trying %j reviews %j", async (text, update, expected) => {
  const pipeline = await pipelineOn(await indexOf({ files }));
  expect(updatesIn(await pipeline.review(changeOf(pins(text), pins(text)), { updates: [update] }))).toEqual(expected);
});

test("a review can be kept to some packages", async () => {
  const pipeline = await pipelineOn(await indexOf({ files }));
  const change = changeOf(pins("demo==1.0\nother==1.0"), pins("demo==2.0\nother==2.0"));
  expect(updatesIn(await pipeline.review(change, { only: ["Other"] }))).toEqual(["other 1.0 > 2.0"]);
});

test.each([
  ["demo==1.0\nother==3.0", ["demo 1.0 > 3.0"]],
  ["demo<3\nother>=1", ["demo 2.0 > 3.0"]],
  ["demo==4.0a1", []],
])("with %j, what is behind is %j", async (text, expected) => {
  const pipeline = await pipelineOn(await indexOf({ files }));
  expect(updatesIn(await pipeline.review(changeOf(pins(text), pins(text)), { updates: "all" }))).toEqual(expected);
});

test("a pin for an older Python goes only as far as that Python can", async () => {
  const needsNewer = buildWheel({ name: "demo", version: "4.0" });
  const pipeline = await pipelineOn(
    await indexOf({ files: [...files, { ...needsNewer, listing: { "requires-python": ">=3.10" } }] }),
  );
  const project = pins('demo==1.0 ; python_version < "3.10"\ndemo==2.0 ; python_version >= "3.10"');
  const review = await pipeline.review(changeOf(project, project), { updates: "all" });
  expect(updatesIn(review)).toEqual(["demo 1.0 > 3.0", "demo 2.0 > 4.0"]);
});

test("pins that cannot be looked up are a gap that fails the gate, and the rest are tried", async () => {
  const pipeline = await pipelineOn(await indexOf({ files }));
  const project = pins("absent==1.0\ndemo==1.0");
  const review = await pipeline.review(changeOf(project, project), { updates: "all" });
  expect([updatesIn(review), review.notChecked]).toMatchObject([
    ["demo 1.0 > 3.0"],
    [{ what: "the later releases of `absent`", hidesUpdates: true }],
  ]);
});
