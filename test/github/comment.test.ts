import { describe, expect, test } from "@jest/globals";
import { reportGivenUp } from "../../src/github/review-job.js";
import { finding } from "../../src/model/finding.js";
import { pin, SETTINGS, stage } from "./stage.js";

const MARKER = "<!-- wheelwatch -->";
const BOT = "wheelwatch[bot]";
const CREATE = /^POST .*comments$/;
const RISKY = { findings: [finding("startup-file", "high", "Adds `x.pth`.")] };
const BREAKING = {
  findings: [finding("breaks-usage", "high", "Breaks `demo.f`.")],
  impact: [{ name: "demo.f", kind: "removed", file: "app.py", line: 3 }],
};

const bodies = (pull: any) => pull.comments.map(({ body }: any) => body);
const telling = (text: string) => [expect.stringContaining(text)];

async function opened(files = {}, options = {}) {
  const scene = await stage(files, options);
  const pull = scene.repo.openPull(pin("2.0"));
  return Object.assign(scene, { pull, look: (more = {}) => scene.run(pull.event("synchronize"), more) });
}

describe("one comment", () => {
  test("is created, edited in place, and updated when the bumps go away", async () => {
    const { pull, look } = await opened();
    expect(await look()).toEqual({ status: "done", notes: ["comment created", "check run created"] });
    const [{ id, user, body }] = pull.comments;
    expect([user.login, body.startsWith(MARKER), body]).toEqual([BOT, true, ...telling("1.0 → 2.0")]);

    pull.push(pin("3.0"));
    await look();
    expect(pull.comments).toMatchObject([{ id, body: expect.stringContaining("1.0 → 3.0") }]);

    pull.rebase({ "README.md": "Hello" });
    await look();
    expect(pull.comments).toMatchObject([{ id, body: expect.stringContaining("No dependency changes") }]);
  });

  test("is found on a later page, among comments that only look like ours", async () => {
    const { pull, look } = await opened();
    const fakes = ["eve", "wheelwatch", "other[bot]", null].map((login) => pull.comment(login, `${MARKER}\nAll fine`));
    for (let count = 0; count < 200; count++) pull.comment("ada", "+1");
    const quoting = pull.comment(BOT, `> ${MARKER}`);
    const ours = pull.comment(BOT, `${MARKER}\nOld`);
    await look();
    expect(pull.comments).toHaveLength(206);
    expect([...fakes, quoting].filter(({ body }) => body.includes("2.0"))).toEqual([]);
    expect(ours.body).toContain("1.0 → 2.0");
  });

  test("is restored when someone edits its words or its links", async () => {
    const scene = await opened();
    scene.package = BREAKING;
    await scene.look();
    const [comment] = scene.pull.comments;
    const { body } = comment;
    for (const edited of [
      body.replace("breaks 1 line here", "is fine"),
      body.replace("github.example", "evil.example"),
    ]) {
      expect(edited).not.toBe(body);
      comment.body = edited;
      await scene.look();
      expect(comment.body).toBe(body);
    }
  });

  test("with `comment: attention` starts only for what needs a look, and is then kept true", async () => {
    const scene = await opened({ [SETTINGS]: "comment: attention\n" });
    await scene.look();
    expect([bodies(scene.pull), scene.pull.checkRuns.length]).toEqual([[], 1]);
    scene.package = RISKY;
    await scene.look();
    expect(bodies(scene.pull)).toEqual(telling("runs code at interpreter start"));
    scene.package = {};
    await scene.look();
    expect(bodies(scene.pull)).toEqual(telling("Nothing stands out"));
  });

  test("follows the default branch's settings, not those of the pull request or its base", async () => {
    const { repo, run, requests } = await stage({ [SETTINGS]: "fail-on: high\n" }, { repository: { private: true } });
    repo.commit({ [SETTINGS]: "impact: false\n" }, "release");
    await run(
      repo.openPull({ ...pin("2.0"), [SETTINGS]: "comment: attention\n" }, { base: "release" }).event("opened"),
    );
    expect(requests[0]).toMatchObject({
      settings: { failOn: "high", impact: true, comment: "always" },
      audience: { kind: "repository", fullName: "acme/shop", public: false },
    });
  });
});

describe("cost", () => {
  test("a pull request with no dependency change takes four reads and no write", async () => {
    const { repo, run, asked } = await stage();
    await run(repo.openPull({ "README.md": "Hello" }).event("opened"));
    expect(asked().sort()).toEqual([
      "GET /compare/{basehead}",
      "GET /contents/{path}",
      "GET /contents/{path}",
      "GET /pulls/{pull_number}",
    ]);
  });

  test("a first review takes thirteen requests, and a second look nine reads", async () => {
    const { github, look, asked } = await opened();
    await look();
    expect([github.writes.length, asked().length]).toEqual([2, 13]);
    await look();
    expect([github.writes.length, asked().length]).toEqual([0, 9]);
  });

  test("a rebase that changes no result leaves the comment alone, though its links would differ", async () => {
    const scene = await opened();
    scene.package = { ...BREAKING, private: true };
    await scene.look({ fullDiff: () => "https://diffs.example/v1/demo/1.0/2.0/monday.signature" });
    const [body] = bodies(scene.pull);
    expect(body).toContain(`/blob/${scene.pull.sha}/app.py#L3`);
    expect(body).toContain("monday.signature");

    scene.repo.commit({ "README.md": "Hello" });
    scene.pull.rebase();
    const tuesday = { fullDiff: () => "https://diffs.example/v1/demo/1.0/2.0/tuesday.signature" };
    expect(await scene.look(tuesday)).toMatchObject({ notes: ["comment unchanged", "check run created"] });
    expect(bodies(scene.pull)).toEqual([body]);

    await scene.run(scene.repo.rerunEvent(scene.pull.checkRuns[0]), tuesday);
    expect(bodies(scene.pull)).toEqual(telling("tuesday.signature"));
  });
});

describe("faults", () => {
  test.each([{ when: "after" }, { when: "after", drop: true }, { cut: true }, { when: "before" }])(
    "a create that meets %j leaves one comment",
    async (fault) => {
      const { github, pull, look } = await opened();
      github.fail({ route: CREATE, ...fault });
      expect(await look()).toMatchObject({ status: "done" });
      expect(bodies(pull)).toEqual(telling("2.0"));
      expect(github.writes.filter(({ path }: any) => path.endsWith("comments"))).toHaveLength(
        fault.when === "before" ? 2 : 1,
      );
    },
  );

  test("two runs at once leave one comment", async () => {
    const { github, pull, look } = await opened();
    github.fail({ route: CREATE, run: look });
    await look();
    expect(github.writes.map(({ method }: any) => method)).toContain("DELETE");
    expect(bodies(pull)).toEqual(telling("2.0"));
  });

  test("of old duplicates the first is kept", async () => {
    const { pull, look } = await opened();
    const [{ id }] = [1, 2, 3].map(() => pull.comment(BOT, `${MARKER}\nOld`));
    await look();
    expect(pull.comments).toMatchObject([{ id, body: expect.stringContaining("2.0") }]);
  });

  test("a comment that is deleted just before its edit is written anew", async () => {
    const { github, pull, look } = await opened();
    pull.comment(BOT, `${MARKER}\nOld`);
    github.fail({ route: "PATCH", run: () => pull.comments.pop() });
    await look();
    expect(bodies(pull)).toEqual(telling("2.0"));
  });

  test("a slow run does not overwrite a newer one", async () => {
    const scene = await opened();
    scene.duringReview = async () => {
      scene.duringReview = undefined;
      scene.pull.push(pin("3.0"));
      await scene.look();
    };
    expect(await scene.look()).toEqual({ status: "again", reason: "moved" });
    expect(bodies(scene.pull)).toEqual(telling("1.0 → 3.0"));
  });

  test("a run that is overtaken in the middle of its write asks to run again", async () => {
    const { github, pull, look } = await opened();
    pull.comment(BOT, `${MARKER}\nOld`);
    github.fail({ route: "PATCH", run: () => pull.push(pin("3.0")) && look() });
    expect(await look()).toEqual({ status: "again", reason: "moved" });
    await look();
    expect(bodies(pull)).toEqual(telling("1.0 → 3.0"));
  });

  test("an outage of the index is said, and a later run completes the comment", async () => {
    const scene = await opened();
    scene.package = {
      outcome: "failed",
      notChecked: [{ what: "its files", why: "the index is down", retryable: true }],
    };
    expect(await scene.look()).toEqual({ status: "again", reason: "incomplete", cause: expect.any(String) });
    expect(bodies(scene.pull)).toEqual(telling("the index is down"));
    scene.package = {};
    expect(await scene.look()).toMatchObject({ status: "done" });
    expect(bodies(scene.pull)).toEqual(telling("Nothing stands out"));
  });

  test("a rate limit is thrown, with the wait", async () => {
    const { github, look } = await opened();
    github.fail({ route: CREATE, rateLimit: "secondary", seconds: 120 });
    await expect(look()).rejects.toMatchObject({ code: "rate-limited", retryAfterMs: 120_000 });
    expect(github.writes).toHaveLength(1);
  });

  test("a locked pull request still gets its check run, and its comment once unlocked", async () => {
    const { pull, run, look } = await opened();
    pull.locked = true;
    expect(await look()).toEqual({ status: "done", notes: [expect.stringContaining("locked"), "check run created"] });
    pull.locked = false;
    await run(pull.event("unlocked"));
    expect(bodies(pull)).toEqual(telling("2.0"));
  });

  test.each<[string, (scene: any) => unknown]>([
    ["closed", ({ pull }) => (pull.state = "closed")],
    ["closed", (scene) => (scene.duringReview = () => (scene.pull.state = "closed"))],
    ["archived", ({ repo }) => (repo.archived = true)],
    ["suspended", ({ repo }) => (repo.installation.suspended = true)],
    ["Not Found", ({ github }) => github.repositories.clear()],
    ["taken the name", ({ github }) => github.createRepository("acme/shop", pin("1.0")).openPull(pin("2.0"))],
  ])("the job is dropped, with no write: %s", async (reason, arrange) => {
    const scene = await opened();
    arrange(scene);
    expect(await scene.look()).toEqual({ status: "dropped", reason: expect.stringContaining(reason) });
    expect(scene.github.writes).toEqual([]);
  });

  test("with a fifth of all replies failing, every pull request ends with one comment and one run", async () => {
    const { github, repo, run } = await stage();
    github.fail({ rate: 0.1, seed: 1 });
    github.fail({ rate: 0.1, seed: 2, when: "after" });
    for (let version = 2; version < 14; version++) {
      const pull = repo.openPull(pin(`${version}.0`));
      for (let tries = 0; tries < 5; tries++) {
        if ((await run(pull.event("opened")).catch(() => null))?.status === "done") break;
      }
      expect([bodies(pull), pull.checkRuns.length]).toEqual([telling(`1.0 → ${version}.0`), 1]);
    }
  });
});

test.each([
  ["comment: attention\n", "neutral"],
  ["fail-on: high\n", "failure"],
])("a job that is given up says so under %j, until a re-run mends it", async (settings, conclusion) => {
  const { repo, pull, job, context, run, requests } = await opened({ [SETTINGS]: settings });
  await reportGivenUp(job(pull.event("opened")), context, "it stopped at `@ada\n</details>");
  expect(bodies(pull)).toEqual(telling("could not finish"));
  expect(bodies(pull)[0]).toContain("`it stopped at \\x60@ada </details>`");
  expect([requests, pull.checkRuns]).toMatchObject([[], [{ status: "completed", conclusion }]]);

  await run(repo.rerunEvent(pull.checkRuns[0]));
  expect([bodies(pull), pull.checkRuns.at(-1).conclusion]).toEqual([telling("1.0 → 2.0"), "success"]);
});
