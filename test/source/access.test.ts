import { describe, expect, test } from "@jest/globals";
import { isIncomplete } from "../../src/model/verdict.js";
import { readSourceConfig } from "../../src/source/config.js";
import { buildWheel } from "../support/archives.js";
import { changeOf } from "../support/pipeline.js";
import { save } from "../support/update.js";
import { LINK, NEW, scene } from "./scene.js";

const token = { account: "7", get: async () => "installation-token" };
const tokensSent = ({ requests }) => [...new Set(requests.map(({ authorization }) => authorization))];

test.each([
  [{}, { url: "https://api.github.com/", isOwnHost: true }],
  [{ GITHUB_API_URL: "https://api.github.com" }, { url: "https://api.github.com/", isOwnHost: true }],
  [{ GITHUB_API_URL: "https://git.example/api/v3" }, null],
  [{ GHE_HOST: "git.example" }, null],
  [{ WHEELWATCH_SOURCE_URL: " OFF " }, null],
  [
    { GHE_HOST: "git.example", WHEELWATCH_SOURCE_URL: "https://api.github.com" },
    { url: "https://api.github.com/", isOwnHost: false },
  ],
])("the source service under %j", async (env, api) => expect((await readSourceConfig(env)).api).toEqual(api));

test.each([
  [{ WHEELWATCH_SOURCE_URL: "github" }, /neither `off` nor/],
  [{ WHEELWATCH_SIGSTORE_ROOT: "no-such-file" }, /cannot be read \(ENOENT\)/],
  [{ WHEELWATCH_SIGSTORE_ROOT: save({ filename: "root.json", bytes: Buffer.from("{}") }) }, /is no trusted root/],
])("a wrong setting is named: %j", (env, message) => expect(readSourceConfig(env)).rejects.toThrow(message));

describe("tokens", () => {
  test.each([
    ["its own host gets the review's", { isOwnHost: true }, "Bearer installation-token"],
    ["another host gets none", {}, undefined],
    ["the operator's comes first", { isOwnHost: true, env: { WHEELWATCH_SOURCE_TOKEN: "own" } }, "Bearer own"],
  ])("%s", async (_, options, sent) => {
    const { compare, github } = await scene(options);
    await compare("demo", { token });
    expect(tokensSent(github)).toEqual([sent]);
  });

  test("a private repository is never read, and looks like one that does not exist", async () => {
    const { compare, github } = await scene({ isOwnHost: true, repository: { private: true } });
    expect((await compare("demo", { token })).source.why).toBe("GitHub has no public repository at `acme/demo`");
    expect(github.requests.map(({ path }) => path)).toEqual(["/repos/acme/demo"]);
  });

  test("an organisation that refuses the token is read without it", async () => {
    const { compare, github } = await scene({ isOwnHost: true });
    github.intercept = ({ authorization }) => authorization && { status: 403, body: { message: "IP allow list" } };
    expect((await compare("demo", { token })).source.status).toBe("same");
  });

  test("a redirect to another host is not followed", async () => {
    const { compare, github, index } = await scene({ isOwnHost: true });
    github.intercept = () => ({ status: 302, headers: { location: `${index.fileOrigin}/elsewhere` } });
    expect((await compare("demo", { token })).source.status).toBe("unknown");
    expect(index.requests.filter(({ path }) => path === "/elsewhere")).toEqual([]);
  });
});

test("a private package asks GitHub nothing", async () => {
  const { index } = await scene({ index: { auth: { username: "u", password: "p" } } });
  const { compare, github } = await scene({ env: { WHEELWATCH_INDEX_URL: index.url.replace("//", "//u:p@") } });
  expect((await compare()).source.why).toBe("GitHub is asked nothing about a private package");
  expect(github.requests).toEqual([]);
});

test("a second review makes no request, and a plain diff none at all", async () => {
  const { compare, github } = await scene();
  await compare("demo", { parts: { patches: true, analysis: false } });
  expect(github.requests).toEqual([]);
  const first = await compare();
  github.requests.length = 0;
  expect([await compare(), github.requests]).toEqual([first, []]);
});

test("trees and blobs are cached by their ids, also for a result that is not", async () => {
  const { compare, github } = await scene({ next: { "demo/auth.py": "run()\n" } });
  const first = await compare();
  github.requests.length = 0;
  expect(await compare()).toEqual(first);
  expect(github.requests.filter(({ path }) => path.includes("/git/"))).toEqual([]);
});

test.each([
  ["an outage", { status: 503 }],
  ["a maintenance page", { status: 200, body: "<html>Back soon</html>" }],
])("%s is a gap, and a later review fills it", async (_, reply) => {
  const { compare, github } = await scene();
  github.intercept = ({ path }) => (path.includes("/trees/") ? reply : undefined);
  expect(await compare()).toMatchObject({
    source: { status: "unknown" },
    findings: [],
    notChecked: [{ what: "whether its files are in its repository", retryable: true }],
  });
  github.intercept = undefined;
  expect(await compare()).toMatchObject({ source: { status: "same" }, notChecked: [] });
});

test("an outage during the release notes leaves the verdict standing", async () => {
  const { compare, github } = await scene();
  github.intercept = ({ path }) => (path.includes("/releases") ? { status: 502 } : undefined);
  expect(await compare()).toMatchObject({ source: { status: "same" }, notChecked: [{ what: "its release notes" }] });
});

describe("the rate limit", () => {
  test("once it is used up, nothing more is sent", async () => {
    const { compare, github } = await scene();
    github.left = 0;
    await compare();
    const [gap] = (await compare()).notChecked;
    expect(gap).toMatchObject({ why: expect.stringMatching(/rate limit is used up.*_SOURCE_TOKEN/), retryable: true });
    expect(github.requests).toHaveLength(1);
  });

  test("a large refresh leaves a share for the comment, and one for other pull requests", async () => {
    const names = Array.from({ length: 81 }, (_, at) => `p${at}`);
    const files = names.flatMap((name) =>
      ["1.0", "2.0"].map((version) => buildWheel({ name, version, files: NEW, metadata: [LINK] })),
    );
    const { review, compare, github } = await scene({ files, isOwnHost: true });
    Object.assign(github, { limit: 420, left: 420 });
    const pins = (version) => ({
      "requirements.txt": names
        .slice(1)
        .map((name) => `${name}==${version}\n`)
        .join(""),
    });
    const refresh = await review(changeOf(pins("1.0"), pins("2.0")), { token });
    expect(isIncomplete(refresh)).toBe(true);
    expect(github.left).toBeGreaterThan(0.4 * 420);
    expect((await compare("p0", { token })).source.status).toBe("same");

    github.left = 0.3 * 420;
    expect((await compare("p0", { token, from: null })).notChecked[0].why).toMatch("the share of GitHub's rate limit");
    expect(github.left).toBe(0.3 * 420 - 1);
  });
});
