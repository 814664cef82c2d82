// Lock files, monorepos and private indexes, through the built server.
import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../support/archives.js";
import { startIndex } from "../support/index-server.js";
import { smallReleases } from "../support/kill-run.js";
import { scratchFolder } from "../support/sandbox.js";
import { bodies, useStacks } from "./scene.js";

const PASSWORD = "index-password";

const start = useStacks();
let stack: any;
let inner: any;

beforeAll(async () => {
  const auth = { username: "bot", password: PASSWORD };
  inner = await startIndex({ files: smallReleases("inhouse", 1), auth, fileHost: "redirect" });
  const list = join(scratchFolder(), "indexes.yml");
  const entry = { url: inner.url, ...auth, "file-hosts": [inner.fileOrigin], repositories: ["insider/*"] };
  writeFileSync(list, JSON.stringify({ indexes: [entry] }));
  const files = ["shared", "inhouse"].flatMap((name) => smallReleases(name, 2));
  stack = await start({ files, env: { WHEELWATCH_INDEXES: list, LOG_LEVEL: "trace" } });
});
afterAll(() => inner.close());

async function review(name: string, before: object, after: object, options = {}): Promise<string> {
  const pull = stack.github.createRepository(name, before, options).openPull(after);
  await stack.send(pull.event("opened"));
  expect(pull.comments).toHaveLength(1);
  return bodies(pull)[0]!;
}

function uvLock(minor: number, hash?: string): string {
  const { filename, bytes } = smallReleases("demo", minor).at(-1)!;
  return `version = 1

[[package]]
name = "shop"
version = "0.1.0"
source = { virtual = "." }
dependencies = [{ name = "demo" }]

[[package]]
name = "demo"
version = "1.${minor}"
source = { registry = "https://pypi.org/simple" }
wheels = [{ url = "https://files.pythonhosted.org/packages/${filename}", hash = "sha256:${hash ?? sha256(bytes)}" }]
`;
}

test("a pull request that changes only a lock is reviewed, against the lock's hashes", async () => {
  const before = { "pyproject.toml": '[project]\nname = "shop"\ndependencies = ["demo"]\n', "uv.lock": uvLock(0) };
  const honest = await review("locked/shop", before, { "uv.lock": uvLock(2) });
  expect(honest).toContain("demo/only_in_2.py");
  expect(honest).not.toContain("⚠️");
  expect(await review("tampered/shop", before, { "uv.lock": uvLock(2, "0".repeat(64)) })).toMatch(/⚠️|🚨|🛑/);
});

test("in a monorepo, one bump in forty files is one update and one download, beside each project's own", async () => {
  const services = (version: string) =>
    Object.fromEntries(
      Array.from({ length: 40 }, (_, n) => [`services/s${n}/requirements.txt`, `shared==${version}\n`]),
    );
  const body = await review(
    "mono/repo",
    { ...services("1.0"), "tools/cli/uv.lock": uvLock(0) },
    { ...services("1.2"), "tools/cli/uv.lock": uvLock(1) },
  );
  expect(body.match(/^#### .*1\.0 → 1\.\d.*$/gm)).toHaveLength(2);
  expect(body).toContain("shared/only_in_2.py");
  expect(body).toContain("demo/only_in_1.py");
  expect(stack.index.requests.filter(({ path }: any) => path.endsWith("shared-1.2-py3-none-any.whl"))).toHaveLength(1);
});

const tied = (version: string) => ({ "requirements.txt": `--index-url ${inner.url}\ninhouse==${version}\n` });

test("an index behind Basic auth that redirects to another origin is read, and its password goes nowhere else", async () => {
  const body = await review("insider/shop", tied("1.0"), tied("1.1"), { private: true });
  expect(body).toContain("inhouse/only_in_1.py");
  const authorised = (origin: string) =>
    new Set(
      inner.requests.filter((each: any) => each.origin === origin).map((each: any) => !!each.headers.authorization),
    );
  expect([authorised(inner.origin), authorised(inner.fileOrigin)]).toEqual([new Set([true]), new Set([false])]);
  for (const secret of [PASSWORD, btoa(`bot:${PASSWORD}`)]) expect(body + stack.server.output).not.toContain(secret);
  expect(JSON.stringify(stack.index.requests)).not.toContain("inhouse");
});

test.each([
  ["a public repository is not shown its files", "insider/site", {}],
  ["a repository that is not listed gets neither it nor its public namesake", "outsider/shop", { private: true }],
])("of a private package, %s", async (_, name, options) => {
  const body = await review(name, tied("1.0"), tied("1.1"), options);
  expect(body).toContain("inhouse");
  expect(body).not.toContain("only_in");
  expect(JSON.stringify(stack.index.requests)).not.toContain("inhouse");
});
