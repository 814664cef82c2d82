import { describe, expect, test } from "@jest/globals";
import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { failsAtLevel, isEmpty, isIncomplete } from "../../src/model/verdict.js";
import { renderMarkdown } from "../../src/report/markdown/comment.js";
import { renderDiff } from "../../src/report/unified/diff.js";
import { renderPatch } from "../../src/report/unified/patch.js";
import { buildWheel } from "../support/archives.js";
import { changeOf, indexOf, pipelineOn } from "../support/pipeline.js";
import { scratchFolder } from "../support/sandbox.js";

const releases = (name = "demo", extra = {}) => [
  buildWheel({ name, version: "1.0", files: { [`${name}/__init__.py`]: "def secret_one(): ...\ndef kept(): ...\n" } }),
  buildWheel({ name, version: "2.0", files: { [`${name}/__init__.py`]: "def kept(): ...\n", ...extra } }),
];
const bump = (files = {}, [old, next] = ["demo==1.0", "demo==2.0"]) =>
  changeOf({ ...files, "requirements.txt": old }, { ...files, "requirements.txt": next });
const USER = { "app.py": "from demo import secret_one\n" };
const PTH = { "secret_hook.pth": "import os\n" };
const downloads = (index) => index.requests.filter(({ path }) => path.endsWith(".whl"));
const rules = ({ findings }) => findings.map(({ rule }) => rule);

test.each([0, 2])("a review compares, and finds the repository's uses (%d threads)", async (threads) => {
  const pipeline = await pipelineOn(await indexOf({ files: releases() }), { threads });
  expect((await pipeline.review(bump(USER))).packages).toMatchObject([
    {
      outcome: "compared",
      from: { version: "1.0", trust: "verified" },
      to: { filename: "demo-2.0-py3-none-any.whl", trust: "verified" },
      summary: { modified: 2 },
      impact: [{ name: "demo.secret_one", file: "app.py", line: 1 }],
      findings: [{ rule: "breaks-usage", category: "compatibility", severity: "high" }],
      notChecked: [],
    },
  ]);
});

test("one package's failure leaves the others standing", async () => {
  const corrupt = releases("corrupt").map(({ filename }) => ({ filename, bytes: Buffer.from("no zip") }));
  const index = await indexOf({ files: [...releases(), ...releases("down"), ...corrupt] });
  index.fail({ path: "/down/", status: 503 });
  const pins = (version) => ["corrupt", "demo", "down", "missing"].map((name) => `${name}==${version}`).join("\n");
  const review = await (await pipelineOn(index, { threads: 1 })).review(bump({}, [pins("1.0"), pins("2.0")]));
  expect(review.packages.map(({ outcome, notChecked }) => [outcome, notChecked[0]?.why])).toEqual([
    ["failed", expect.stringContaining("is not a zip file")],
    // What it does to the broken neighbour is unknown.
    ["compared", expect.stringContaining("is not a zip file")],
    ["failed", expect.stringContaining("503")],
    ["failed", expect.any(String)],
  ]);
  expect(isIncomplete(review)).toBe(true);
});

test("added, removed and downgraded packages are told apart", async () => {
  const pipeline = await pipelineOn(await indexOf({ files: [...releases(), ...releases("fresh")] }));
  const { packages } = await pipeline.review(bump({}, ["demo==2.0\ngone==1.0", "demo==1.0\nfresh==2.0"]));
  expect(packages).toMatchObject([
    { name: "demo", downgrade: true },
    { name: "fresh", outcome: "added", from: null, profile: { importNames: ["fresh"] } },
    { name: "gone", outcome: "removed", to: null },
  ]);
});

test("a range is compared by its floors, once", async () => {
  const pipeline = await pipelineOn(await indexOf({ files: releases() }));
  const side = (floor) => ({ "a/requirements.txt": `demo>=${floor}`, "b/requirements.txt": `demo>=${floor},<9` });
  const review = await pipeline.review(changeOf(side("1.0"), side("2.0")));
  expect(review.packages).toMatchObject([{ from: { version: "1.0" }, to: { version: "2.0" }, locations: [{}, {}] }]);
  expect(review.ranges).toHaveLength(2);
});

test("a range that admits no release fails a gate", async () => {
  const pipeline = await pipelineOn(await indexOf({ files: releases() }));
  expect(failsAtLevel(await pipeline.review(bump({}, ["demo>=1", "demo>=7"])), "high")).toBe(true);
});

test("only so many ranges are looked up", async () => {
  const index = await indexOf({});
  const ranges = Array.from({ length: 1_010 }, (_, n) => `p${n}>=1`).join("\n");
  const review = await (await pipelineOn(index)).review(bump({}, ["", ranges]));
  expect(index.requests).toHaveLength(1_000);
  expect(review.notChecked.at(-1)?.why).toContain("past the limit of 1,000");
});

test("wheels are chosen for the Python of .python-version, and the printed command reads the same", async () => {
  const tags = ["cp311-cp311-manylinux_2_17_x86_64", "cp313-cp313-manylinux_2_17_x86_64"];
  const files = tags.flatMap((tag) => ["1.0", "2.0"].map((version) => buildWheel({ version, tag })));
  const project = { "pyproject.toml": '[project]\nrequires-python = ">=3.9"', ".python-version": "3.11.4\n" };
  const review = await (await pipelineOn(await indexOf({ files }))).review(bump(project));
  expect(review.packages[0].to.filename).toContain("cp311");
  expect(renderMarkdown(review)).toContain("wheelwatch diff demo 1.0 2.0 --python 3.11 --format diff");
});

test("a Python file that is added on the base branch changes nothing in the comment", async () => {
  const pipeline = await pipelineOn(await indexOf({ files: releases() }));
  const before = renderMarkdown(await pipeline.review(bump(USER)));
  expect(renderMarkdown(await pipeline.review(bump({ ...USER, "more.py": "x = 1\n" })))).toBe(before);
});

test("a file that the rules did not see is in the headline, and is not folded", async () => {
  const files = releases("demo", { "demo/large.py": "x = 1\n".repeat(700_000) });
  const review = await (await pipelineOn(await indexOf({ files }))).review(bump());
  const lesser = ["a", "b", "c"].map((what) => ({ what, why: "a blind spot" }));
  const packages = review.packages.map((each) => ({ ...each, notChecked: [...lesser, ...each.notChecked] }));
  const [open] = renderMarkdown({ ...review, packages }).split("<details>");
  expect(open).toContain("but not everything was checked");
  expect(open).toContain("Some calls in `demo/large.py`");
  expect(open).not.toContain("a blind spot");
});

test.each([renderDiff, renderPatch])("a diff alone still tells of a file that fails its hash (%#)", async (render) => {
  const files = releases().map((file) => ({ ...file, listing: { hashes: { sha256: "0".repeat(64) } } }));
  const pipeline = await pipelineOn(await indexOf({ files }));
  const review = await pipeline.review(bump(), { parts: { patches: true, analysis: false } });
  expect(render(review)).toContain("Needs a look: demo: `demo-2.0-py3-none-any.whl` does not match the index");
});

test.each([
  ["demo @ https://files.example/demo-2.0-py3-none-any.whl", true],
  ["demo @ git+https://git.example/demo@v2", true],
  ["-e ./demo", false],
])("a pin that becomes %s fails a gate: %s", async (requirement, failing) => {
  const pipeline = await pipelineOn(await indexOf({}));
  expect(failsAtLevel(await pipeline.review(bump({}, ["demo==1.0", requirement])), "high")).toBe(failing);
});

test("a dependency file that does not parse fails a gate, since it may hide any update", async () => {
  const pipeline = await pipelineOn(await indexOf({ files: releases() }));
  expect(failsAtLevel(await pipeline.review(bump({}, ["demo==1.0", "<<<<<<< HEAD\ndemo==2.0"])), "high")).toBe(true);
  expect(failsAtLevel(await pipeline.review(bump(), { settings: { impact: false } }), "high")).toBe(false);
});

test("a large lock, which a worker parses, gives the same review as a small one", async () => {
  const pipeline = await pipelineOn(await indexOf({ files: releases() }), { threads: 1 });
  const lock = (version, padding) => ({
    "uv.lock": `version = 1\n[[package]]\nname = "demo"\nversion = "${version}"\nsource = { registry = "https://pypi.org/simple" }\n${padding}`,
  });
  const reviewWith = (padding) => pipeline.review(changeOf(lock("1.0", padding), lock("2.0", padding)));
  const large = await reviewWith("# padding\n".repeat(30_000));
  expect(large.packages).toMatchObject([{ outcome: "compared" }]);
  expect(large).toEqual(await reviewWith(""));
});

test("with the advisory service off, the review says that none was asked", async () => {
  const pipeline = await pipelineOn(await indexOf({ files: releases() }), { env: { WHEELWATCH_OSV_URL: "off" } });
  expect((await pipeline.compare()).notChecked).toEqual([
    { what: "advisories", why: "`WHEELWATCH_OSV_URL` is `off`", byChoice: true },
  ]);
});

test("a diff alone asks for no analysis", async () => {
  const index = await indexOf({ files: releases("demo", PTH) });
  const review = await (await pipelineOn(index)).review(bump(USER), { parts: { patches: true, analysis: false } });
  expect(review.packages).toMatchObject([{ api: [], impact: [], findings: [] }]);
  expect(index.requests.filter(({ path }) => path.includes("osv"))).toEqual([]);
});

describe("settings", () => {
  const reviewWith = async (settings, change = bump(USER)) =>
    (await pipelineOn(await indexOf({ files: releases("demo", PTH) }))).review(change, { settings });

  test("an ignored package is named and not reviewed", async () => {
    expect(await reviewWith({ ignorePackages: ["de*"] })).toMatchObject({ packages: [], ignored: ["demo"] });
  });

  test("source under an ignored path is not searched", async () => {
    const review = await reviewWith({ ignorePaths: ["legacy"] }, bump({ "src/legacy/app.py": USER["app.py"] }));
    expect(review.packages[0].impact).toEqual([]);
  });

  test.each([
    [{}, true],
    [{ package: "demo", version: "2" }, true],
    [{ version: "<2" }, false],
    [{ package: "other" }, false],
  ])("an ignored finding, limited to %j, applies: %s", async (scope, applies) => {
    const { packages } = await reviewWith({ ignoreFindings: [{ rule: "startup-file", reason: "known", ...scope }] });
    expect(rules(packages[0]).includes("startup-file")).toBe(!applies);
    expect(packages[0].ignoredFindings.map(({ reason }) => reason)).toEqual(applies ? ["known"] : []);
  });

  test("an ignored change of hash stays in the report, unless its package is ignored", async () => {
    const change = bump(
      {},
      ["a", "b"].map((digit) => `demo==1.0 --hash=sha256:${digit.repeat(64)}`),
    );
    const ignoreFindings = [{ rule: "pinned-files-changed", reason: "rebuilt nightly" }];
    expect((await reviewWith({}, change)).findings).toMatchObject([{ severity: "high" }]);
    expect((await reviewWith({ ignoreFindings }, change)).findings).toMatchObject([
      { severity: "info", message: expect.stringContaining("rebuilt nightly") },
    ]);
    expect((await reviewWith({ ignorePackages: ["demo"] }, change)).findings).toEqual([]);
  });

  test("with impact off no source is read, and the review says so", async () => {
    const change = bump(USER);
    const review = await reviewWith({ impact: false }, change);
    expect(change.counts.sourceReads).toBe(0);
    expect(review.notChecked).toMatchObject([{ why: expect.stringContaining("turns the search off") }]);
  });

  test("a mistake is named only where there is something to review", async () => {
    expect((await reviewWith({ mistakes: ["line 1: wrong"] })).notChecked[0].why).toContain("line 1: wrong");
    expect(isEmpty(await reviewWith({ mistakes: ["line 1: wrong"] }, changeOf({}, USER)))).toBe(true);
  });
});

describe("the cache", () => {
  /** A comparison is stored as its analysis and its patches. */
  const ENTRIES = 2;

  test("each format uses what another worked out, and gives what it would have given alone", async () => {
    const index = await indexOf({ files: releases("demo", PTH) });
    const pipeline = await pipelineOn(index);
    const formats = [
      { parts: { patches: false, analysis: true }, added: 1 },
      { parts: { patches: true, analysis: true }, added: 1 },
      { parts: { patches: true, analysis: false }, added: 0 },
      { parts: { patches: true, context: true, analysis: true }, added: 0 },
    ];
    for (const { parts, added } of formats) {
      const before = pipeline.stored.length;
      const alone = await (await pipelineOn(index)).compare("demo", { parts });
      expect(await pipeline.compare("demo", { parts })).toEqual(alone);
      expect(pipeline.stored).toHaveLength(before + added);
    }
  });

  test("a hundred repositories that take one bump at once cost one comparison", async () => {
    const index = await indexOf({ files: releases() });
    const pipeline = await pipelineOn(index);
    const reviews = await Promise.all(Array.from({ length: 100 }, () => pipeline.review(bump())));
    expect(new Set(reviews.map((review) => JSON.stringify(review))).size).toBe(1);
    expect(pipeline.stored.filter((key) => key.startsWith('["comparison"'))).toHaveLength(ENTRIES);
    expect(downloads(index)).toHaveLength(2);
  });

  test.each([
    ["with", {}],
    ["without", { hashes: {} }],
  ])("another process gets the same bytes from it, %s hashes in the index", async (_, listing) => {
    const index = await indexOf({ files: releases("demo", PTH).map((file) => ({ ...file, listing })) });
    const first = await pipelineOn(index);
    const cold = JSON.stringify(await first.review(bump(USER)));
    const second = await pipelineOn(index, { env: { WHEELWATCH_DATA_DIR: first.dataDir } });
    expect(JSON.stringify(await second.review(bump(USER)))).toBe(cold);
    expect(second.stored).toEqual([]);
  });

  test("a corrupt entry is rebuilt", async () => {
    const pipeline = await pipelineOn(await indexOf({ files: releases() }));
    const cold = await pipeline.compare();
    const paths = readdirSync(pipeline.dataDir, { recursive: true }).map((path) =>
      join(pipeline.dataDir, String(path)),
    );
    for (const path of paths.filter((each) => statSync(each).isFile())) writeFileSync(path, "x".repeat(100));
    expect(await pipeline.compare()).toEqual(cold);
    expect(pipeline.stored).toHaveLength(2 * ENTRIES);
  });

  test("what the index says today is not frozen in it", async () => {
    const index = await indexOf({ files: releases() });
    const pipeline = await pipelineOn(index);
    expect(rules(await pipeline.compare())).toEqual([]);
    index.options.files = index.options.files.map((file) => ({ ...file, listing: { yanked: true } }));
    expect(rules(await pipeline.compare())).toEqual(["yanked"]);
    expect(pipeline.stored).toHaveLength(ENTRIES);
  });

  test("a lock's hash is checked also when the comparison is cached", async () => {
    const pipeline = await pipelineOn(await indexOf({ files: releases() }));
    await pipeline.compare();
    const review = await pipeline.review(bump({}, ["demo==1.0", `demo==2.0 --hash=sha256:${"0".repeat(64)}`]));
    expect(rules(review.packages[0])).toEqual(["hash-mismatch"]);
  });
});

describe("a private package", () => {
  async function privateSetUp() {
    const [open, closed] = [await indexOf({}), await indexOf({ files: releases("demo", PTH) })];
    const list = join(scratchFolder(), "indexes.json");
    writeFileSync(list, JSON.stringify({ indexes: [{ url: closed.url, repositories: ["acme/*"] }] }));
    const pipeline = await pipelineOn(open, { env: { WHEELWATCH_INDEXES: list } });
    const change = bump(
      USER,
      ["1.0", "2.0"].map((version) => `--index-url ${closed.url}\ndemo==${version}`),
    );
    const reviewFor = (fullName, isPublic, what = change) =>
      pipeline.review(what, { audience: { kind: "repository", fullName, public: isPublic } });
    return { open, closed, reviewFor };
  }

  test("is not replaced by its public namesake when a range leaves its index", async () => {
    const { open, closed, reviewFor } = await privateSetUp();
    open.options.files = ["2.0", "9.0"].map((version) => buildWheel({ version }));
    const change = bump({}, [`--index-url ${closed.url}\ndemo>=1`, "demo>=2"]);
    expect(await reviewFor("other/app", false, change)).toMatchObject({ packages: [], notChecked: [{}] });
    expect(open.requests).toEqual([]);
    expect((await reviewFor("acme/app", false, change)).packages).toMatchObject([
      {
        from: { version: "2.0", index: closed.url },
        to: { version: "9.0" },
        findings: [{ rule: "index-changed", severity: "high" }],
      },
    ]);
  });

  test("that cannot be compared shows none of its index's text in a public repository", async () => {
    const { closed, reviewFor } = await privateSetUp();
    closed.options.files = [{ ...closed.options.files[1], listing: { yanked: "secret_reason" } }];
    const review = await reviewFor("acme/site", true);
    expect(review.packages).toMatchObject([{ outcome: "failed", findings: [{ rule: "yanked" }] }]);
    expect(JSON.stringify(review)).not.toContain("secret_");
  });

  test("shows none of its text in a public repository, and its name to no public service", async () => {
    const { open, reviewFor } = await privateSetUp();
    expect(JSON.stringify(await reviewFor("acme/app", false))).toContain("secret_hook");
    const review = await reviewFor("acme/site", true);
    expect(JSON.stringify(review)).not.toContain("secret_");
    expect(review.packages[0]).toMatchObject({ withheld: true, summary: { added: 1 } });
    expect(rules(review.packages[0])).toContain("startup-file");
    expect(open.requests).toEqual([]);
  });

  test("is not served from the cache to a repository without access", async () => {
    const { reviewFor } = await privateSetUp();
    await reviewFor("acme/app", false);
    expect((await reviewFor("other/app", false)).packages).toMatchObject([{ outcome: "failed", files: [] }]);
  });
});

test("a name that the default index does not know is not sent to the advisory service", async () => {
  const index = await indexOf({ files: releases() });
  const pins = (version) => ({ "requirements.txt": `demo==${version}\nacme-secret==${version}\n` });
  await (await pipelineOn(index)).review(changeOf(pins("1.0"), pins("2.0")));
  const asked = index.requests.flatMap(({ body }) => (body ? JSON.parse(body).queries : []));
  expect(asked.map((query) => query.package.name)).toEqual(["demo", "demo"]);
});
