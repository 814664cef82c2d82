import { afterAll, beforeAll, expect, test } from "@jest/globals";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { formatOf } from "../../src/bumps/formats/formats.js";
import { SAMPLES } from "../bumps/samples.js";
import { buildWheel } from "../support/archives.js";
import { startGitHub } from "../support/github/server.js";
import { startIndex } from "../support/index-server.js";
import { ROOT, scratchFolder, wheelwatch } from "../support/sandbox.js";

const ACTION = parse(readFileSync(join(ROOT, "action.yml"), "utf8"));
const RECIPE = parse(/```yaml\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs/action.md"), "utf8"))![1]!);
const STEP = ACTION.runs.steps.at(-1);
const BREAKS = { "app.py": "from demo import gone\n" };
const GATED = { ...BREAKS, ".github/wheelwatch.yml": "fail-on: high\n" };

let github: any;
let index: any;
beforeAll(async () => {
  const files = [
    buildWheel({ version: "1.0", files: { "demo/__init__.py": "def gone(): ...\n" } }),
    buildWheel({ version: "2.0", files: { "demo/__init__.py": "def fresh(): ...\n" } }),
  ];
  [github, index] = await Promise.all([startGitHub(), startIndex({ files })]);
});
afterAll(() => Promise.all([github.close(), index.close()]));

function openBump(files = {}, options = {}) {
  const repo = github.createRepository(`acme/r${github.nextId()}`, { "requirements.txt": "demo==1.0\n", ...files });
  return repo.openPull({ "requirements.txt": "demo==2.0\n" }, options);
}

/** Runs action.yml's last step as a runner would. */
async function runAction({ name, payload }: any, given = {}) {
  const defaults = Object.entries<any>(ACTION.inputs).map(([key, input]) => [key, input.default]);
  const inputs: any = { ...Object.fromEntries(defaults), token: github.actionsToken(), ...given };
  const outputPath = join(scratchFolder(), "output");
  const stepEnv = Object.entries<string>(STEP.env).map(([key, value]) => [
    key,
    inputs[/inputs\.([\w-]+)/.exec(value)![1]!],
  ]);
  const [eventPath, summaryPath] = [join(scratchFolder(), "event.json"), join(scratchFolder(), "summary.md")];
  writeFileSync(eventPath, JSON.stringify(payload));
  writeFileSync(summaryPath, "");
  const result = await wheelwatch([], {
    entry: join(ROOT, STEP.run.replace("node ", "")),
    env: {
      ...Object.fromEntries(stepEnv),
      GITHUB_API_URL: github.url,
      GITHUB_EVENT_NAME: name,
      GITHUB_EVENT_PATH: eventPath,
      GITHUB_OUTPUT: outputPath,
      GITHUB_RUN_ID: String(github.nextId()),
      RUNNER_TEMP: scratchFolder(),
      GITHUB_STEP_SUMMARY: summaryPath,
      WHEELWATCH_INDEX_URL: index.url,
    },
  });
  expect(result.stderr).toBe("");
  const written = new Map(
    Array.from(readFileSync(outputPath, "utf8").matchAll(/^(\w+)=(.*)$/gm), ([, key, value]) => [key, value]),
  );
  const outputs = Object.entries<any>(ACTION.outputs).map(([key, { value }]) => [
    key,
    written.get(new RegExp(`steps\\.${STEP.id}\\.outputs\\.(\\w+)`).exec(value)![1]) ?? "",
  ]);
  return {
    outputs: Object.fromEntries(outputs),
    status: result.status,
    lines: result.stdout.trimEnd().split("\n"),
    summary: readFileSync(summaryPath, "utf8"),
  };
}

test("no input reaches a shell, no step runs in the workspace, and the build never sees the token", () => {
  for (const step of ACTION.runs.steps) {
    expect(step.run).not.toContain("${{");
    expect(step["working-directory"]).toBe("${{ github.action_path }}");
  }
  expect(ACTION.runs.steps.filter(({ env }: any) => env)).toEqual([STEP]);
});

test("writes the summary and one comment, and succeeds though something needs a look", async () => {
  const pull = openBump(BREAKS);
  const { status, summary, lines } = await runAction(pull.event("opened"));
  expect([status, summary]).toEqual([0, expect.stringContaining(`/blob/${pull.sha}/app.py#L1`)]);
  expect(lines).toContain("::warning file=app.py,line=1,title=demo 1.0 → 2.0::`demo.gone` is gone.");
  expect(pull.comments).toMatchObject([{ user: { login: "github-actions[bot]" }, body: summary }]);

  expect((await runAction(pull.rebase().event("synchronize"))).lines).toContain("Comment unchanged.");
  expect(pull.comments).toMatchObject([{ body: summary }]);
});

test("an app's token edits its own comment, and neither posts nor deletes another", async () => {
  const pull = openBump();
  const token = github.installationToken(pull.repository.installation);
  const { id } = pull.comment("wheelwatch[bot]", "<!-- wheelwatch -->\nOld");
  github.requests.length = 0;
  await runAction(pull.event("synchronize"), { token });
  expect(pull.comments).toMatchObject([{ id, body: expect.stringContaining("1.0 → 2.0") }]);
  expect(github.writes.map(({ method }) => method)).toEqual(["PATCH"]);
});

test("gives the verdict, the JSON and the page, and links to the run that uploads it", async () => {
  const pull = openBump(BREAKS);
  const { outputs } = await runAction(pull.event("opened"), { "link-page": "true" });
  expect(outputs.verdict).toBe("attention");
  expect(JSON.parse(readFileSync(outputs.json, "utf8")).packages).toMatchObject([{ name: "demo" }]);
  expect(readFileSync(outputs.page, "utf8")).toMatch(/^<!doctype html>.*demo/is);
  expect(pull.comments[0].body).toMatch(/\/actions\/runs\/\d+#artifacts/);
  expect((await runAction(pull.rebase().event("synchronize"), { "link-page": "true" })).lines).toContain(
    "Comment unchanged.",
  );
});

test("with no dependency change there is no page, and a plain update is quiet", async () => {
  const pull = openBump();
  expect((await runAction(pull.event("opened"))).outputs.verdict).toBe("quiet");
  const { outputs } = await runAction(pull.rebase({ "README.md": "Hello" }).event("synchronize"));
  expect(outputs).toMatchObject({ verdict: "none", page: "" });
});

test.each([
  ["fail-on: high\nignore:\n  findings:\n    - {rule: startup_file, reason: x}\n", BREAKS, "startup-file"],
  ["fail-on: hihg\n", {}, "fail-on"],
])("a typo in %j is in the log, and the gate stays shut", async (settings, files, named) => {
  const pull = openBump({ ...files, ".github/wheelwatch.yml": settings });
  const { status, lines, outputs } = await runAction(pull.event("opened"));
  expect([status, outputs.verdict]).toEqual([1, "fail"]);
  expect(lines[0]).toMatch(new RegExp(`^::warning::.github/wheelwatch.yml: .*${named}`));
});

test("the documented workflow keeps pull requests apart, and uses outputs and inputs that exist", () => {
  const { concurrency, jobs } = RECIPE;
  // Under pull_request_target, github.ref is the base branch for every pull request.
  expect(concurrency.group).toContain("github.event.pull_request.number");
  expect(Object.keys(ACTION.inputs)).toEqual(expect.arrayContaining(Object.keys(jobs.review.steps[0].with)));
  expect(jobs.review.steps[1].with.path).toBe(`\${{ steps.${jobs.review.steps[0].id}.outputs.page }}`);
});

test("the documented `paths` let through every file that is known by its name", () => {
  // In GitHub's filters `**` crosses folders, and `*` does not.
  const asPattern = (glob: string) =>
    glob.replaceAll(/\*\*?|\./g, (mark) => ({ "**": ".*", "*": "[^/]*" })[mark] ?? "\\.");
  const filter = new RegExp(`^(?:${RECIPE.on.pull_request.paths.map(asPattern).join("|")})$`);
  const others = [
    "requirements/dev.pip",
    "envs/gpu.yaml",
    "conda.yml",
    "ci/env-py312.yml",
    ".pre-commit-config-ci.yml",
  ];
  const paths = [...Object.keys(SAMPLES), ...others].flatMap((path) => [path, `services/api/${path}`]);
  expect(paths.filter((path) => formatOf(path) && !filter.test(path))).toEqual([]);
  expect([others.every(formatOf), filter.test("src/app.py")]).toEqual([true, false]);
});

test("on a fork it succeeds with the summary alone", async () => {
  const pull = openBump({}, { fork: "eve" });
  const { status, summary, lines } = await runAction(pull.event("opened"), {
    token: github.actionsToken({ pull_requests: "read" }),
  });
  expect([status, summary, pull.comments]).toEqual([0, expect.stringContaining("1.0 → 2.0"), []]);
  expect(lines.at(-1)).toMatch(/^::notice::The report is in the job summary alone/);
});

test.each([
  [BREAKS, "high", 1],
  [GATED, "", 1],
  [GATED, "never", 0],
])("with %j and fail-on %j it exits %i, and still comments", async (files, failOn, status) => {
  const pull = openBump(files);
  expect((await runAction(pull.event("opened"), { "fail-on": failOn })).status).toBe(status);
  expect(pull.comments).toHaveLength(1);
});

test("a merge group, and a commit that is no longer the head, are judged and get no comment", async () => {
  const pull = openBump(GATED);
  const events = [pull.enqueue(), pull.event("opened")];
  pull.rebase({ "README.md": "Hello" });
  for (const event of events) {
    expect(await runAction(event)).toMatchObject({ status: 1, summary: expect.stringContaining("breaks 1 line here") });
  }
  expect(pull.comments).toEqual([]);
});

test("a file's name cannot become a workflow command", async () => {
  const pull = openBump({ "a\n::add-mask::x,line=9%0A\x1b[2J.py": BREAKS["app.py"] });
  const { lines } = await runAction(pull.event("opened"));
  expect(lines.filter((line) => line.includes("add-mask"))).toEqual([
    expect.stringMatching(/^::warning file=a%0A%3A%3Aadd-mask%3A%3Ax%2Cline=9%250A\\x1b\[2J\.py,line=1,title=/),
  ]);
});

test.each([
  ["push", {}, "Run the action on pull"],
  ["pull_request", { "fail-on": "low\n::stop-commands::x" }, "Set it to high, medium or never"],
  ["pull_request", { token: "expired" }, "Bad credentials"],
])("%s with %j fails, and the summary says why", async (name, inputs, cause) => {
  const { payload } = openBump().event("opened");
  if (name === "push") delete payload.pull_request;
  const { status, lines, summary, outputs } = await runAction({ name, payload }, inputs);
  expect(outputs.verdict).toBe("error");
  expect([status, lines, summary]).toEqual([2, [expect.stringMatching(/^::error::/)], expect.stringContaining(cause)]);
});
