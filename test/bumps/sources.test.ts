import { describe, expect, test } from "@jest/globals";
import { bumpsOf, edited, type Files, summary } from "./change.js";
import {
  digest,
  HOST,
  lockPackage,
  pdmLock,
  pipfileLock,
  poetryLock,
  SAMPLES,
  uvLock,
  uvPackage,
  wheel,
} from "./samples.js";

const PRIVATE = "https://private.example/simple";
const tied = (url = PRIVATE) => ({ kind: "index", url });
const open = (...extraIndexes: string[]) => ({ kind: "default", extraIndexes });

describe("the source of a package", () => {
  const pin = { "requirements.txt": "a==1" };
  const project = (more: string) => ({ "pyproject.toml": `[project]\ndependencies = ["a==1"]\n${more}` });
  const index = (tool: string, more = "", name = "corp") =>
    `[[tool.${tool}]]\nname = "${name}"\nurl = "${PRIVATE}"\n${more}\n`;
  const pdm = { "pdm.lock": pdmLock(lockPackage("a", "1")) };
  const privateLock = { "uv.lock": uvLock(uvPackage("a", "1", "", PRIVATE)) };
  const sources = [
    { name: "pypi", url: "https://pypi.python.org/simple" },
    { name: "corp", url: PRIVATE },
  ];
  const pylock = (url: string) => ({
    "pylock.toml": `lock-version = "1.0"\n[[packages]]\nname = "a"\nwheels = [{ url = "${url}/${wheel("a", "1")}" }]`,
  });

  test.each<[string, Files, Files, object]>([
    ["PyPI by name", { "requirements.txt": "-i https://pypi.org/simple/\na==1" }, {}, open()],
    [
      "a host that only starts like PyPI",
      { "requirements.txt": "-i https://pypi.org.example/\na==1" },
      {},
      tied("https://pypi.org.example/"),
    ],
    ["an index below the pin", { "requirements.txt": `a==1\n--index-url=${PRIVATE}` }, {}, tied()],
    ["an extra index", { "requirements.txt": `--extra-index-url ${PRIVATE}\na==1` }, {}, open(PRIVATE)],
    [
      "an index that replaces the extra ones",
      { "requirements.txt": `--extra-index-url ${PRIVATE}\n-i https://pypi.org/simple\na==1` },
      {},
      open(),
    ],
    ["no index", { "requirements.txt": "--no-index\n-i https://pypi.org/simple\na==1" }, {}, tied("--no-index")],
    ["a variable", { "requirements.txt": "-i ${INDEX}\na==1" }, {}, tied("${INDEX}")],
    ["an included file's index", { "requirements.txt": "-r pip\na==1" }, { pip: `-i ${PRIVATE}` }, tied()],
    [
      "a sibling include's index",
      { base: "a==1" },
      { "requirements.txt": "-r base\n-c pip", pip: `-i ${PRIVATE}` },
      tied(),
    ],
    [
      "a broken includer's index",
      pin,
      { "requirements-dev.txt": `oops=1\n-i ${PRIVATE}\n-r requirements.txt` },
      tied(),
    ],
    ["an unrelated file's index", pin, { "requirements-dev.txt": `-i ${PRIVATE}` }, open()],
    ["the index of a compiled file's input", pin, { "requirements.in": `-i ${PRIVATE}\na` }, tied()],
    [
      "the index in a compiled file's header",
      { "requirements.txt": `#    pip-compile --index-url=${PRIVATE} x.in\na==1` },
      {},
      tied(),
    ],
    ["the lock that a file was exported from", pin, privateLock, tied()],
    [
      "Poetry's lock",
      { "poetry.lock": poetryLock(lockPackage("a", "1", `source = { type = "legacy", url = "${PRIVATE}" }`)) },
      {},
      tied(),
    ],
    [
      "Poetry's primary source",
      { "poetry.lock": poetryLock(lockPackage("a", "1")) },
      project(index("poetry.source")),
      tied(),
    ],
    ["Poetry's supplemental source", project(index("poetry.source", 'priority = "supplemental"')), {}, open(PRIVATE)],
    ["Poetry's explicit source, unused", project(index("poetry.source", 'priority = "explicit"')), {}, open()],
    [
      "Poetry's explicit source",
      project(`${index("poetry.source", 'priority = "explicit"')}[tool.poetry.dependencies]\nA.source = "corp"`),
      {},
      tied(),
    ],
    ["PDM's extra source", pdm, project(index("pdm.source")), open(PRIVATE)],
    ["PDM's replacement of PyPI", pdm, project(index("pdm.source", "", "pypi")), tied()],
    ["PDM's bound packages", pdm, project(index("pdm.source", 'include_packages = ["A*"]')), tied()],
    ["a manifest that cannot be read", pdm, { "pyproject.toml": "[" }, tied("pyproject.toml")],
    ["uv's index", project(index("uv.index")), {}, tied()],
    [
      "uv's index, which the lock does not use",
      project(index("uv.index")),
      { "uv.lock": uvLock(uvPackage("a", "1")) },
      open(),
    ],
    ["uv's explicit index, unused", project(index("uv.index", "explicit = true")), {}, open()],
    [
      "uv's explicit index",
      project(`${index("uv.index", "explicit = true")}[tool.uv.sources]\na.index = "corp"`),
      {},
      tied(),
    ],
    ["uv's undefined index", project('[tool.uv.sources]\na.index = "corp"'), {}, tied("corp")],
    ["uv.toml", project(""), { "uv.toml": `index-url = "${PRIVATE}"` }, tied()],
    [
      "a workspace's index",
      { "lib/pyproject.toml": project("")["pyproject.toml"] },
      { "pyproject.toml": `[tool.uv.workspace]\n${index("uv.index")}` },
      tied(),
    ],
    ["a requirements file beside a manifest", project(""), { "requirements.txt": `-i ${PRIVATE}\na==1` }, tied()],
    [
      "Pipenv's named index",
      { "Pipfile.lock": pipfileLock({ a: { version: "==1", index: "corp" } }, sources) },
      {},
      tied(),
    ],
    [
      "Pipenv's first index",
      { "Pipfile.lock": pipfileLock({ a: { version: "==1" } }, sources.toReversed()) },
      {},
      tied(),
    ],
    ["files on PyPI", pylock(HOST), project(index("uv.index")), open()],
    ["files on a declared index", pylock("https://private.example/files"), project(index("pdm.source")), tied()],
    ["files on another host", pylock("https://other.example/files"), {}, tied("https://other.example/simple")],
  ])("%s", async (_, added, unchanged, source) => {
    const { changes } = await bumpsOf({}, added, unchanged);
    expect(changes.map(({ to }) => to?.source)).toEqual([source]);
  });

  test("one bump from two indexes is two entries", async () => {
    const files = (version: string) => ({
      "x/requirements.txt": `a==${version}`,
      "y/requirements.txt": `-i ${PRIVATE}\na==${version}`,
    });
    const { changes } = await bumpsOf(files("1"), files("2"));
    expect(changes.map(({ to }) => to?.source)).toEqual([open(), tied()]);
  });
});

describe.each([
  "u:s3cret@h.example/x",
  "s3cret@h.example/x",
  "u:s3cret@x@h.example/x",
  "u:s3cret/x@h.example/x",
  "h.example/x?token=s3cret",
])("the credentials in %s", (rest) => {
  const url = `https://${rest}`;

  test.each([
    ["requirements.txt", `-i ${url}\na==1`],
    ["requirements.txt", `--extra-index-url=${url}\na==1`],
    ["requirements.txt", `-r ${url}`],
    ["requirements.txt", `-e git+${url}#egg=a`],
    ["requirements.txt", `a @ ${url} oops`],
    ["requirements.txt", `--oops=${url}`],
    ["requirements.txt", `a==\${V} ${url}`],
    ["uv.lock", uvLock(uvPackage("a", "1", "", url).replace(HOST, url))],
    ["pyproject.toml", `[tool.poetry.dependencies]\na = { git = "${url}" }`],
    ["pyproject.toml", `[tool.poetry.dependencies]\na = "${url}"`],
    ["pyproject.toml", `url = "${url}`],
    ["Pipfile.lock", `{ "url": ${url} }`],
    ["environment.yml", `dependencies:\n- pip: ["${url}" x]`],
  ])("do not leave %s: %j", async (path, text) => {
    const bumps = await bumpsOf({}, { [path]: text });
    expect(summary(bumps)).toHaveLength(1);
    expect(JSON.stringify(bumps)).not.toContain("s3cret");
  });
});

describe("a change with no new version", () => {
  const lock = uvLock(uvPackage("a", "1"), uvPackage("b", "1"));
  const hashed = (...seeds: string[]) => `a==1 ${seeds.map((seed) => `--hash=sha256:${digest(seed)}`).join(" ")}`;
  const withFile = lock.replace(
    "wheels = [",
    `wheels = [{ url = "${HOST}/a-1-1-py3-none-any.whl", hash = "sha256:aa" },`,
  );

  test.each<[string, string, string, string, string[]]>([
    [
      "another index",
      "uv.lock",
      lock,
      lock.replaceAll("https://pypi.org/simple", PRIVATE).replaceAll(HOST, PRIVATE),
      ["repin index a,b"],
    ],
    ["another address", "uv.lock", lock, lock.replaceAll(HOST, PRIVATE), ["repin url a,b"]],
    ["another file", "uv.lock", lock, withFile, ["repin file a"]],
    ["fewer files", "uv.lock", withFile, lock, []],
    [
      "a respelled index",
      "requirements.txt",
      `-i ${PRIVATE}\na==1`,
      "-i https://u:p@PRIVATE.example/simple/\na==1",
      [],
    ],
    ["an extra index", "requirements.txt", "a==1", `--extra-index-url ${PRIVATE}\na==1`, ["repin index a"]],
    ["one more hash", "requirements.txt", hashed("x"), hashed("y", "x"), ["repin file a"]],
    ["the first hashes", "requirements.txt", hashed(), hashed("x"), []],
    ["no more hashes", "requirements.txt", hashed("x"), hashed(), ["repin file a"]],
    ["another algorithm", "requirements.txt", "a==1 --hash=md5:aa", hashed("x"), []],
  ])("%s", async (_, path, before, after, found) => {
    expect(await edited(path, before, after)).toEqual(found);
  });

  test.each(Object.keys(SAMPLES).filter((path) => SAMPLES[path]!("1").includes("sha256")))(
    "another hash in %s",
    async (path) => {
      const text = SAMPLES[path]!("1");
      expect(await edited(path, text, text.replace(digest(wheel("demo", "1")), digest("other")))).toEqual([
        "repin hash demo",
      ]);
    },
  );

  test("an index reaches the pins of unchanged files, and is reported once", async () => {
    const { repins } = await bumpsOf(
      { "requirements.txt": "-r base" },
      { "requirements.txt": `-i ${PRIVATE}\n-r base` },
      { base: "a==1\nb==1\nc==1\nd==1" },
    );
    expect(repins).toEqual([
      {
        kind: "index",
        names: ["a", "b", "c", "d"],
        message: `Each of \`a\`, \`b\`, \`c\` and 1 more keeps its version, but now comes from \`${PRIVATE}\` in place of the default index.`,
        locations: [{ file: "base", line: 1 }],
      },
    ]);
  });

  test.each([`-i ${PRIVATE}`, `--find-links ${PRIVATE}`])("%s moves ranges as well as pins", async (option) => {
    expect(await edited("requirements.txt", "a==1\nb>=1", `${option}\na==1\nb>=1`)).toEqual(["repin index a,b"]);
  });

  test("a manifest's index reaches the pins of an unchanged lock that names none", async () => {
    const source = `[[tool.pdm.source]]\nname = "pypi"\nurl = "${PRIVATE}"`;
    expect(await edited("pyproject.toml", "", source, { "pdm.lock": pdmLock(lockPackage("a", "1")) })).toEqual([
      "repin index a",
    ]);
  });
});
