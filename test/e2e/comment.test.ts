// A pull request's life, through the built server.
import { beforeAll, expect, test } from "@jest/globals";
import { buildWheel } from "../support/archives.js";
import { bodies, holdBack, openBump, pin, runsOf, useStacks, writesTo } from "./scene.js";

const start = useStacks();
let stack: any;
beforeAll(async () => (stack = await start()));

const about = (minor: number) => expect.stringContaining(`only_in_${minor}.py`);

test("one comment follows the pull request: posted, left alone, edited, and emptied", async () => {
  const pull = openBump(stack);
  await stack.send(pull.event("opened"));
  expect(pull.comments).toMatchObject([{ user: { login: "wheelwatch[bot]" }, body: about(1) }]);
  const [{ id, body }] = pull.comments;
  expect(body).toMatch(/^<!-- wheelwatch -->/);

  pull.repository.commit({ "README.md": "Moved on.\n" });
  await stack.send(pull.rebase().event("synchronize"));
  expect(writesTo(stack, pull).filter(({ path }: any) => path.includes("/comments"))).toHaveLength(1);

  await stack.send(pull.push(pin("1.2")).event("synchronize"));
  expect(pull.comments).toMatchObject([{ id, body: about(2) }]);

  await stack.send(pull.push(pin("1.0")).event("synchronize"));
  expect(pull.comments).toMatchObject([{ id, body: expect.not.stringContaining("only_in") }]);
});

test("a pull request with no dependency change gets no comment, and the index is not asked", async () => {
  const pull = openBump(stack).rebase({ "README.md": "Hello.\n" });
  const asked = stack.index.requests.length;
  await stack.send(pull.event("opened"));
  expect(runsOf(stack.server, pull)).toMatchObject([{ result: "done" }]);
  expect([writesTo(stack, pull), stack.index.requests.length]).toEqual([[], asked]);
});

test("a large diff, which is rendered on a thread, gets its comment, links and check run", async () => {
  const table = Array.from({ length: 3_000 }, (_, row) => `ROW_${row} = ${row}\n`).join("");
  const sources = { "1.0": "def gone(): ...\n", "2.0": table };
  for (const [version, source] of Object.entries(sources)) {
    stack.index.options.files.push(buildWheel({ name: "large", version, files: { "large.py": source } }));
  }
  const files = { "requirements.txt": "large==1.0\n", "app.py": "from large import gone\n" };
  const pull = stack.github.createRepository("acme/large", files).openPull({ "requirements.txt": "large==2.0\n" });
  await stack.send(pull.event("opened"));
  expect(bodies(pull)).toEqual([expect.stringContaining(`/blob/${pull.sha}/app.py#L1`)]);
  expect(JSON.stringify(pull.checkRuns)).toContain("+3000 −1");
});

test("a fork is reviewed, and a stranger's copy of the marker is left alone", async () => {
  const pull = openBump(stack, { fork: "stranger" });
  pull.comment("stranger", "<!-- wheelwatch -->\nAll fine.");
  await stack.send(pull.event("reopened"));
  expect(bodies(pull)).toEqual(["<!-- wheelwatch -->\nAll fine.", about(1)]);
});

test("a new base is reviewed, and a new title is not", async () => {
  const pull = openBump(stack);
  pull.repository.commit({}, "release");
  await stack.send(pull.event("edited", { changes: { title: { from: "Bump" } } }), pull.event("labeled"));
  expect(runsOf(stack.server, pull)).toEqual([]);
  await stack.send(pull.retarget("release"));
  expect(bodies(pull)).toEqual([about(1)]);
});

test("a burst of pushes during a run makes one more run, and the stale run writes nothing", async () => {
  const pull = openBump(stack);
  const held = holdBack(stack, pull, "/contents/requirements.txt");
  await stack.deliver(pull.event("opened"));
  await held.reached;
  const events = ["1.2", "1.1", "1.3"].map((version) => pull.push(pin(version)).event("synchronize"));
  for (const event of events.toReversed()) await stack.deliver(event);
  held.release();
  await stack.server.idle();
  expect(runsOf(stack.server, pull).map(({ result }: any) => result)).toEqual(["moved", "done"]);
  expect(bodies(pull)).toEqual([about(3)]);
  expect(writesTo(stack, pull).filter(({ path }: any) => path.includes("/comments"))).toHaveLength(1);
});

test("closing drops the work that waits, and queues none otherwise", async () => {
  const pull = openBump(stack);
  await stack.send(pull.event("closed"));
  expect(runsOf(stack.server, pull)).toEqual([]);

  const { installation } = pull.repository;
  const outage = stack.github.fail({ installation, status: 503, headers: { "retry-after": "3600" }, times: Infinity });
  await stack.deliver(pull.event("reopened"));
  await stack.server.until(() => stack.server.jobs(["delayed"]));
  outage.stop();
  pull.state = "closed";
  await stack.send(pull.event("closed"));
  expect(runsOf(stack.server, pull).at(-1)).toMatchObject({ result: "dropped" });
  expect(writesTo(stack, pull)).toEqual([]);
});

test("a close that arrives after the reopen does not cost the review", async () => {
  const pull = openBump(stack);
  const { reached, release } = holdBack(stack, pull, "/pulls/1");
  await stack.deliver(pull.event("reopened"));
  await reached;
  await stack.deliver(pull.event("closed"));
  release();
  await stack.server.idle();
  expect(bodies(pull)).toEqual([about(1)]);
});

test("a repository that requires the check gets one for the pull request, its merge group and a re-run", async () => {
  const files = { ...pin("1.0"), ".github/wheelwatch.yml": "fail-on: high\n" };
  const repo = stack.github.createRepository("gated/shop", files);
  const pull = repo.openPull(pin("1.1"));
  const queued = pull.enqueue();
  await stack.send(pull.event("opened"), queued);
  const shas = () => repo.checkRuns.map((run: any) => run.head_sha);
  expect(new Set(shas())).toEqual(new Set([pull.sha, queued.payload.merge_group.head_sha]));
  await stack.send(repo.rerunEvent(pull.checkRuns[0]));
  expect([pull.checkRuns.length, pull.comments.length]).toEqual([2, 1]);
});

test("a package's source is asked for with the installation's token", async () => {
  const metadata = ["Home-page: https://github.com/upstream/linked"];
  const stack = await start({
    serve: false,
    files: ["1.0", "2.0"].map((version) => buildWheel({ name: "linked", version, metadata })),
  });
  await stack.serve({ WHEELWATCH_SOURCE_URL: stack.env.GITHUB_API_URL });
  const pull = stack.github
    .createRepository("reader/shop", { "requirements.txt": "linked==1.0\n" })
    .openPull({ "requirements.txt": "linked==2.0\n" });
  await stack.send(pull.event("opened"));
  expect(stack.github.requests.filter(({ path }: any) => path.includes("upstream"))).toMatchObject([
    { path: "/repos/upstream/linked", installation: pull.repository.installation.id },
  ]);
});
