// What the built server does when GitHub or the index misbehaves.
import { beforeAll, expect, test } from "@jest/globals";
import { smallReleases } from "../support/kill-run.js";
import { bodies, holdBack, openBump, pin, runsOf, settled, useStacks, writesTo } from "./scene.js";

const start = useStacks();
let stack: any;
beforeAll(async () => (stack = await start({ files: smallReleases("other", 1) })));

const REVIEWED = [expect.stringContaining("only_in_1.py")];
const CREATE = /^POST .*\/comments$/;

const spoil = (pull: any, fault: object) => stack.github.fail({ installation: pull.repository.installation, ...fault });

test.each([
  ["answers 502 after it worked", { when: "after" }, 1],
  ["loses its connection after it worked", { when: "after", drop: true }, 1],
  ["answers 502 and did not work", {}, 2],
])("a create that %s leaves one comment", async (_, fault, creates) => {
  const pull = openBump(stack);
  spoil(pull, { route: CREATE, ...fault });
  await stack.send(pull.event("opened"));
  expect(bodies(pull)).toEqual(REVIEWED);
  expect(writesTo(stack, pull).filter(({ method, path }: any) => CREATE.test(`${method} ${path}`))).toHaveLength(
    creates,
  );
});

test.each([
  ["primary", 403],
  ["secondary", 403],
  ["secondary", 429],
])("a %s rate limit with status %d pauses its installation alone", async (rateLimit, status) => {
  const [pull, bystander] = [openBump(stack), openBump(stack)];
  const { id } = pull.repository.installation;
  const sibling = pull.repository.openPull(pin("1.1"));
  spoil(pull, { route: "/compare/", rateLimit, status, seconds: 3600 });
  await stack.deliver(pull.event("opened"));
  const { retryInMs } = await settled(stack, pull, "rate_limited");
  const sent = () => stack.github.requests.filter(({ installation }: any) => installation === id).length;
  const before = sent();

  for (const each of [sibling, pull, bystander]) await stack.deliver(each.event("synchronize"));
  await settled(stack, bystander);
  expect([retryInMs >= 3_590_000, sent(), bodies(bystander)]).toEqual([true, before, REVIEWED]);
});

test("a short rate limit is waited out, and then the review is finished", async () => {
  const pull = openBump(stack);
  spoil(pull, { route: CREATE, rateLimit: "secondary", seconds: 2 });
  await stack.deliver(pull.event("opened"));
  await settled(stack, pull);
  const [refused, accepted] = writesTo(stack, pull);
  expect([refused.status, accepted.at - refused.at >= 2000, bodies(pull)]).toEqual([403, true, REVIEWED]);
});

test("one installation's writes are spread over the seconds", async () => {
  const first = openBump(stack);
  const pulls = [first, first.repository.openPull(pin("1.1")), first.repository.openPull(pin("1.1"))];
  const began = Date.now();
  for (const pull of pulls) await stack.deliver(pull.event("opened"));
  await stack.server.until(() => pulls.every((pull) => pull.comments.length === 1));
  const writes = writesTo(stack, first);
  expect(writes.at(-1).at - began).toBeGreaterThanOrEqual(1000 * (writes.length - 1));
});

test.each([
  ["a locked pull request", (pull: any) => (pull.locked = true)],
  ["an archived repository", (pull: any) => (pull.repository.archived = true)],
  ["a suspended installation", (pull: any) => (pull.repository.installation.suspended = true)],
  ["a deleted repository", (pull: any) => stack.github.repositories.delete(pull.repository.fullName)],
])("%s ends its job at the first run", async (_, change) => {
  const pull = openBump(stack);
  change(pull);
  await stack.deliver(pull.event("opened"));
  const run = await stack.server.until(() => runsOf(stack.server, pull)[0]);
  expect([run.result, run.retryInMs, pull.comments]).toEqual([expect.stringMatching(/done|dropped/), undefined, []]);
});

test("a comment that is deleted while it is being edited is posted again", async () => {
  const pull = openBump(stack);
  pull.comment("wheelwatch[bot]", "<!-- wheelwatch -->\nOld results.");
  spoil(pull, { route: /^PATCH .*comments/, run: () => pull.comments.pop() });
  await stack.deliver(pull.event("synchronize"));
  await settled(stack, pull);
  expect(bodies(pull)).toEqual(REVIEWED);
});

test("when the index is down the comment says so, and a retry completes it with no new event", async () => {
  const pull = stack.github
    .createRepository("patient/shop", { "requirements.txt": "demo==1.0\nother==1.0\n" })
    .openPull({ "requirements.txt": "demo==1.1\nother==1.1\n" });
  stack.index.fail({ path: "/simple/other/", status: 503 });
  await stack.deliver(pull.event("opened"));
  expect((await settled(stack, pull, "incomplete")).reason).toMatch("answered HTTP 503 for `other`");
  expect(bodies(pull)).toEqual([expect.stringContaining("503")]);
  stack.index.options.faults.pop();
  await settled(stack, pull);
  expect(bodies(pull)).toEqual([expect.not.stringContaining("503")]);
  expect(bodies(pull)[0]).toContain("other/only_in_1.py");
});

test("a job that is stuck holds up no other, not even of its own installation", async () => {
  const stuck = openBump(stack);
  const other = stuck.repository.openPull(pin("1.1"));
  const { reached, release } = holdBack(stack, stuck, "/compare/");
  await stack.deliver(stuck.event("opened"));
  await reached;
  await stack.deliver(other.event("opened"));
  await settled(stack, other);
  expect([bodies(stuck), bodies(other)]).toEqual([[], REVIEWED]);
  release();
});
