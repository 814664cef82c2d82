import { describe, expect, test } from "@jest/globals";
import { finding } from "../../src/model/finding.js";
import { changesOf } from "../support/reviews.js";
import { pin, SETTINGS, stage } from "./stage.js";

const HIGH = { findings: [finding("startup-file", "high", "Adds `x.pth`.")] };
const MEDIUM = { findings: [finding("license-changed", "medium", "Changes its licence.")] };
const FAILED = { outcome: "failed", notChecked: [{ what: "its files", why: "it has no wheel" }] };
const CREATE = /^POST .*check-runs$/;

const breaking = (uses: number) => ({
  findings: [finding("breaks-usage", "high", "Breaks `demo.f`.")],
  impact: Array.from({ length: uses }, (_, index) => ({
    name: "demo.f",
    kind: "removed",
    file: "app.py",
    line: index + 1,
  })),
});

async function opened(failOn: string, pkg: object, { changes = pin("2.0"), ...options }: any = {}) {
  const scene = await stage({ [SETTINGS]: `fail-on: ${failOn}\n` }, options);
  const pull = scene.repo.openPull(changes, { fork: "eve" });
  scene.repo.roles.set("ada", "maintain");
  return Object.assign(scene, {
    pull,
    package: pkg,
    look: () => scene.run(pull.event("synchronize")),
    newest: () => pull.checkRuns.at(-1),
  });
}

describe("the conclusion", () => {
  test.each([
    ["never", "success", {}],
    ["never", "neutral", HIGH],
    ["never", "neutral", FAILED],
    ["high", "success", {}],
    ["high", "neutral", MEDIUM],
    ["high", "failure", HIGH],
    ["high", "failure", FAILED],
    ["medium", "failure", MEDIUM],
  ])("under fail-on: %s is %s for %j", async (failOn, conclusion, pkg) => {
    const { pull, look, newest } = await opened(failOn, pkg);
    await look();
    expect(pull.checkRuns).toMatchObject([{ name: "Wheelwatch", status: "completed", conclusion }]);
    expect(newest().actions).toHaveLength(conclusion === "failure" ? 1 : 0);
    expect(pull.comments[0].body).toContain(newest().output.title.replace(/this update/i, "`demo` 1.0 → 2.0"));
  });

  test.each([
    ["never", []],
    ["high", ["success"]],
    ["a mistake", ["success"]],
  ])("with no dependency change, fail-on: %s gives the runs %j and no comment", async (failOn, conclusions) => {
    const { pull, look } = await opened(failOn, {}, { changes: { "README.md": "Hello" } });
    await look();
    expect([pull.checkRuns.map(({ conclusion }: any) => conclusion), pull.comments]).toEqual([conclusions, []]);
  });

  test("follows a change of base that takes the bump away", async () => {
    const { repo, pull, look, run, newest } = await opened("never", HIGH);
    await look();
    repo.branches.set("release", pull.head);
    await run(pull.retarget("release"));
    expect(newest()).toMatchObject({
      conclusion: "success",
      output: { title: expect.stringContaining("No dependency") },
    });
  });
});

describe("annotations", () => {
  test("mark the pin and each affected line", async () => {
    const { look, newest } = await opened("high", breaking(2));
    await look();
    const common = { annotation_level: "failure", title: "demo 1.0 → 2.0" };
    expect(newest().annotations).toMatchObject([
      { ...common, path: "requirements.txt", start_line: 1, message: "Breaks `demo.f`." },
      { ...common, path: "app.py", start_line: 1, message: "`demo.f` is gone." },
      { ...common, path: "app.py", start_line: 2 },
    ]);
  });

  test.each([
    ["a quiet update", {}, []],
    ["an ignored break", { ...breaking(2), findings: [] }, []],
    ["a finding below the gate", MEDIUM, ["warning: Changes its licence."]],
    ["a package that was not compared", FAILED, ["failure: Could not be compared: it has no wheel."]],
  ])("of %s", async (_, pkg, expected) => {
    const { look, newest } = await opened("high", pkg);
    await look();
    expect(newest().annotations.map((note: any) => `${note.annotation_level}: ${note.message}`)).toEqual(expected);
  });

  test("come in batches, once each, though writes fail after taking effect", async () => {
    const { github, pull, look, newest } = await opened("never", breaking(120));
    github.fail({ route: CREATE, when: "after" });
    github.fail({ route: /^PATCH .*check-runs/, when: "after" });
    await look();
    expect(pull.checkRuns).toHaveLength(1);
    expect(
      newest()
        .annotations.slice(1)
        .map((note: any) => note.start_line),
    ).toEqual(breaking(120).impact.map(({ line }) => line));
  });

  test("stay within GitHub's limits however much there is to say", async () => {
    const long = "語".repeat(70_000);
    const edits = Array.from({ length: 300 }, (_, index) => ({
      path: `demo/${"語".repeat(60)}${index}.py`,
      new: `${index}語\n`,
    }));
    const findings = [
      ...breaking(0).findings,
      ...Array.from({ length: 200 }, (_, index) => finding("new-call", "high", index + long)),
    ];
    const { pull, look, newest } = await opened("high", {
      ...breaking(600),
      ...changesOf(edits),
      findings,
      name: "n".repeat(300),
    });
    expect(await look()).toMatchObject({ notes: ["comment created", "check run created"] });
    expect([pull.comments.length, newest().annotations.length]).toEqual([1, 500]);
    expect(newest().output.summary).toContain("first 500 of 601");
  });
});

describe("the comment does not depend on the check run", () => {
  test.each([true, false])("without the permission (private: %s)", async (isPrivate) => {
    const { repo, pull, look } = await opened("high", HIGH, { repository: { private: isPrivate } });
    delete repo.installation.permissions.checks;
    expect(await look()).toEqual({
      status: "done",
      notes: ["comment created", expect.stringContaining("not accessible")],
    });
    expect(pull.comments).toHaveLength(1);
  });

  test("when the checks API is down", async () => {
    const { github, pull, look } = await opened("high", HIGH);
    const outage = github.fail({ route: "check-runs", times: Infinity });
    expect(await look()).toEqual({ status: "again", reason: "incomplete", cause: expect.any(String) });
    outage.stop();
    expect(await look()).toMatchObject({ notes: ["comment unchanged", "check run created"] });
    expect(pull.checkRuns).toHaveLength(1);
  });
});

describe("a re-run", () => {
  test.each([false, true])("on a fork gives one new run though nothing changed (suite: %s)", async (suite) => {
    const { github, repo, pull, look, run, newest } = await opened("high", HIGH);
    await look();
    github.fail({ route: CREATE, when: "after" });
    await run(repo.rerunEvent(newest(), { suite }));
    expect(pull.checkRuns.map(({ conclusion }: any) => conclusion)).toEqual(["failure", "failure"]);
  });

  test("of an old commit reviews the head", async () => {
    const { repo, pull, look, run, newest } = await opened("never", {});
    await look();
    const old = newest();
    pull.push(pin("3.0"));
    await run(repo.rerunEvent(old));
    expect(pull.comments[0].body).toContain("1.0 → 3.0");
  });

  test("clears a failure once the repository no longer gates", async () => {
    const { repo, look, run, newest } = await opened("high", HIGH);
    await look();
    repo.commit({ [SETTINGS]: null });
    await run(repo.rerunEvent(newest()));
    expect(newest().conclusion).toBe("neutral");
  });
});

describe("accepting", () => {
  async function failing() {
    const scene = await opened("high", HIGH);
    await scene.look();
    const first = { ...scene.newest() };
    return Object.assign(scene, { press: (login = "ada") => scene.run(scene.repo.pressEvent(first, login)) });
  }

  test("passes the check, names who did it, and outlasts later looks and re-runs", async () => {
    const { repo, pull, press, look, run, newest } = await failing();
    await press();
    await press();
    await look();
    expect(pull.checkRuns).toHaveLength(1);
    const passed = {
      conclusion: "success",
      actions: [],
      output: { title: "Accepted by ada: This update runs code at interpreter start" },
    };
    expect(newest()).toMatchObject(passed);
    expect(newest().output.summary).toMatch(/^`ada` accepted[^\n]+\n\n<!-- wheelwatch -->/);
    await run(repo.rerunEvent(newest()));
    expect(pull.checkRuns).toMatchObject([passed, passed]);
  });

  test.each([undefined, "read", "triage"])("is refused to the role %s", async (role) => {
    const { repo, press, newest } = await failing();
    if (role) repo.roles.set("eve", role);
    expect(await press("eve")).toMatchObject({ status: "dropped", reason: expect.stringContaining("no write access") });
    expect(newest().conclusion).toBe("failure");
  });

  test("holds for that commit only, also when the press comes late", async () => {
    const { pull, press, look, newest } = await failing();
    pull.push({ "README.md": "Hello" });
    await look();
    await press();
    await look();
    expect(newest().conclusion).toBe("failure");
  });

  test("does not cover a finding that turns up later", async () => {
    const scene = await failing();
    await scene.press();
    scene.package = { findings: [...HIGH.findings, finding("malware", "high", "Is listed as malware.")] };
    await scene.look();
    expect(scene.newest().conclusion).toBe("failure");
  });

  test("cannot be forged by another app's run", async () => {
    const { repo, pull, look, newest } = await failing();
    const external_id = JSON.stringify({ ...JSON.parse(newest().external_id), acceptedBy: "eve" });
    repo.checkRuns.unshift({ ...newest(), id: 1, appId: 15_368, external_id });
    await look();
    expect([pull.checkRuns.length, newest().conclusion]).toEqual([2, "failure"]);
  });

  test.each(["before", "after"])("reaches a new run that is created just %s the press", async (order) => {
    const { github, repo, pull, press, run, newest } = await failing();
    if (order === "after") github.fail({ route: CREATE, run: press });
    await run(repo.rerunEvent(newest()));
    if (order === "before") await press();
    expect(pull.checkRuns.map(({ conclusion }: any) => conclusion)).toEqual(["success", "success"]);
  });
});

describe("a merge group", () => {
  const runsOf = (repo: any, { payload }: any) =>
    repo.checkRuns.filter((run: any) => run.head_sha === payload.merge_group.head_sha);

  test("is left alone unless the repository gates", async () => {
    const { github, pull, run, requests } = await opened("never", HIGH);
    await run(pull.enqueue());
    expect([github.writes, requests]).toEqual([[], []]);
  });

  test("gets a run on its own commit, which can be re-run, and no comment", async () => {
    const { repo, pull, run } = await opened("high", HIGH);
    const group = pull.enqueue();
    await run(group);
    await run(repo.rerunEvent(runsOf(repo, group)[0], { suite: true }));
    expect([runsOf(repo, group), pull.comments]).toMatchObject([
      [{ conclusion: "failure" }, { conclusion: "failure" }],
      [],
    ]);
  });

  test("passes on what was accepted for its pull request, and on nothing more", async () => {
    const scene = await opened("high", HIGH);
    const { repo, pull, run } = scene;
    await scene.look();
    await run(repo.pressEvent(scene.newest(), "ada"));
    const [same, worse] = [pull.enqueue(), pull.enqueue()];
    await run(same);
    scene.package = breaking(1);
    await run(worse);
    expect([same, worse].map((group) => runsOf(repo, group)[0].conclusion)).toEqual(["success", "failure"]);
  });
});

test.each([
  [3_600_000, 3_601_000],
  [7 * 86_400_000, 86_400_000],
])("a cooldown with %i ms left asks for another look in %i ms, which turns the check green", async (left, wait) => {
  const until = new Date(Date.now() + left).toISOString();
  const scene = await opened("high", { findings: [finding("min-age", "high", "It is too young.", { until })] });
  const { recheckInMs } = await scene.look();
  expect([scene.newest().conclusion, recheckInMs / wait]).toEqual(["failure", expect.closeTo(1, 1)]);
  scene.package = {};
  expect(await scene.look()).not.toHaveProperty("recheckInMs");
  expect(scene.newest().conclusion).toBe("success");
});
