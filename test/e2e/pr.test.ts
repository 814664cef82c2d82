import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { buildWheel } from "../support/archives.js";
import { checkoutOf } from "../support/checkout.js";
import { startGitHub } from "../support/github/server.js";
import { startIndex } from "../support/index-server.js";
import { wheelwatch } from "../support/sandbox.js";

const WHEELS = [
  buildWheel({ version: "1.0", files: { "demo/__init__.py": "def keep(): ...\ndef gone(): ...\n" } }),
  buildWheel({ version: "2.0", files: { "demo/__init__.py": "def keep(): ...\n", "demo/secret_plan.py": "x = 1\n" } }),
];

let github: any;
let index: any;
beforeAll(async () => {
  [github, index] = await Promise.all([startGitHub(), startIndex({ files: WHEELS })]);
});
afterAll(() => Promise.all([github.close(), index.close()]));

function openBump(name: string, files = {}, options = {}) {
  const repo = github.createRepository(`acme/${name}`, { "requirements.txt": "demo==1.0\n", ...files }, options);
  return repo.openPull({ "requirements.txt": "demo==2.0\n" }, { fork: "eve" });
}

const pr = (args: string[], env = {}, cwd?: string) =>
  wheelwatch(["pr", ...args], { cwd, env: { GITHUB_API_URL: github.url, WHEELWATCH_INDEX_URL: index.url, ...env } });

test("reviews a public pull request with no token, finds what it breaks, and writes nothing", async () => {
  const modules = Object.fromEntries(
    Array.from({ length: 30 }, (_, at) => [`app/m${at}.py`, `import demo\nx = ${at}\n`]),
  );
  openBump("public", { ...modules, "app/main.py": "import demo\n\ndemo.gone()\n" });
  const { status, stdout, stderr } = await pr([
    "https://github.com/acme/public/pull/1/files",
    "--format=json",
    "--fail-on=high",
  ]);
  expect([status, stderr]).toEqual([1, ""]);
  expect(JSON.parse(stdout).packages).toMatchObject([
    { name: "demo", to: { version: "2.0" }, impact: [{ name: "demo.gone", file: "app/main.py", line: 3 }] },
  ]);
  expect(github.writes).toEqual([]);
  expect(github.requests.length).toBeLessThan(12);
});

test("--post keeps one whole comment as the token's user, whatever is printed", async () => {
  const pull = openBump("private", {}, { private: true });
  const others = pull.comment("wheelwatch[bot]", "<!-- wheelwatch -->\nThe app's own");
  const env = { GITHUB_TOKEN: github.userToken("ada") };
  const first = await pr(["acme/private#1", "--post", "--format=diff"], env);
  expect(first).toMatchObject({ status: 0, stdout: expect.stringContaining("-def gone"), stderr: "" });
  expect(pull.comments).toMatchObject([
    others,
    { user: { login: "ada" }, body: expect.stringContaining("`demo.gone`") },
  ]);

  const writes = github.writes.length;
  expect((await pr(["acme/private#1", "--post"], env)).status).toBe(0);
  expect([github.writes.length, others.body]).toEqual([writes, "<!-- wheelwatch -->\nThe app's own"]);
});

test("--post shows a public repository nothing of a private package", async () => {
  const locked = await startIndex({ files: WHEELS, auth: { username: "ci", password: "hunter2" } });
  try {
    const pull = openBump("open");
    const env = {
      GITHUB_TOKEN: github.userToken("ada"),
      WHEELWATCH_INDEX_URL: locked.url.replace("//", "//ci:hunter2@"),
    };
    expect((await pr(["acme/open#1"], env)).stdout).toContain("secret_plan");
    expect((await pr(["acme/open#1", "--post"], env)).status).toBe(0);
    expect(pull.comments[0].body).toContain("1.0 → 2.0");
    expect(pull.comments[0].body).not.toMatch(/secret_plan|gone|hunter2/);
  } finally {
    await locked.close();
  }
});

test("a comment that is refused does not lose the report", async () => {
  openBump("readonly");
  const result = await pr(["acme/readonly#1", "--post"], {
    GITHUB_TOKEN: github.userToken("ada", { pull_requests: "read" }),
  });
  expect(result).toMatchObject({ status: 2, stdout: expect.stringContaining("demo") });
  expect(result.stderr).toMatch(/^wheelwatch: the comment was not posted .*GITHUB_TOKEN may write[^\n]*\n$/);
});

test.each([
  [["acme/shop"], {}, "Write OWNER/REPO#NUMBER"],
  [["12"], {}, "the repository of #12 is not known"],
  [["acme/nothing#1", "demo", "--post"], {}, "takes no package names"],
  [["acme/nothing#1"], {}, "acme/nothing#1 could not be read (GitHub answered 404"],
  [["acme/nothing#1"], { GITHUB_TOKEN: "expired" }, "Bad credentials"],
  [["acme/nothing#1", "--post"], {}, "--post needs a token"],
  [["acme/nothing#1"], { GITHUB_API_URL: "api" }, "GITHUB_API_URL is not a web address"],
])("pr %j with %j exits 2 with one line", async (args, env, cause) => {
  const { status, stdout, stderr } = await pr(args, env);
  expect([status, stdout, stderr.split("\n")]).toEqual([2, "", [expect.stringContaining(cause), ""]]);
});

function checkoutWith(remotes: Record<string, string>): string {
  const { root, git } = checkoutOf({}, {});
  for (const [name, url] of Object.entries(remotes)) git("remote", "add", name, url);
  return root;
}

test("a number alone is of the checkout's repository, and of `upstream` in a fork", async () => {
  openBump("cloned");
  const upstream = "git@github.com:acme/cloned.git";
  const found = { status: 0, stdout: expect.stringContaining("demo 1.0 → 2.0") };
  expect(await pr(["1"], {}, checkoutWith({ mine: upstream }))).toEqual({ ...found, stderr: "" });
  expect(await pr(["#1"], {}, checkoutWith({ origin: "https://github.com/eve/cloned", upstream }))).toEqual({
    ...found,
    stderr: "wheelwatch: reading acme/cloned#1, from the remote `upstream`\n",
  });
});

test.each([
  [{}, "this checkout has no remote"],
  [{ a: "git@github.com:a/b", b: "git@github.com:c/d" }, "the remotes `a` and `b`"],
  [{ origin: "https://ci:hunter2@git.example/group/team/app.git" }, "the remote `origin` is no GitHub repository"],
])("a number alone is refused with the remotes %j", async (remotes, cause) => {
  const { status, stderr } = await pr(["1"], {}, checkoutWith(remotes));
  expect([status, stderr]).toEqual([2, expect.stringContaining(cause)]);
  expect(stderr).not.toContain("hunter2");
});

test("names keep the review to those packages", async () => {
  const repo = github.createRepository("acme/group", { "requirements.txt": "demo==1.0\nother==1\n" });
  repo.openPull({ "requirements.txt": "demo==2.0\nother==2\n" });
  const { stdout } = await pr(["acme/group#1", "demo", "--format=json"]);
  expect(JSON.parse(stdout).packages).toMatchObject([{ name: "demo" }]);
});
