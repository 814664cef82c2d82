import { expect, test } from "@jest/globals";
import { readPullAfterLag } from "../../src/github/lag.js";
import { runJob } from "../../src/github/review-job.js";
import { pin, stage } from "./stage.js";

const LAGGING = { status: "again", reason: "lagging" };

/** The job of an event that came over a minute ago. */
function aged(scene: any, event: any) {
  const job = scene.job(event);
  return runJob({ ...job, seen: { ...job.seen, receivedAt: Date.now() - 61_000 } }, scene.context);
}

/** A push that the API does not show until `catchUp` is called. */
function laggingPush(pull: any) {
  const old = pull.head;
  const event = pull.push(pin("3.0")).event("synchronize");
  const pushed = pull.head;
  pull.head = old;
  return { event, catchUp: () => (pull.head = pushed) };
}

test("a pull request that GitHub does not know yet is tried again, for a minute", async () => {
  const scene = await stage();
  const pull = scene.repo.openPull(pin("2.0"));
  scene.github.fail({ route: /pulls\/1$/, status: 404, times: 2 });
  expect(await scene.run(pull.event("opened"))).toEqual(LAGGING);
  expect(await aged(scene, pull.event("opened"))).toMatchObject({ status: "dropped" });
  expect(await scene.run(pull.event("opened"))).toMatchObject({ status: "done" });
  expect(pull.comments).toHaveLength(1);
});

test("so is a head that is not yet the event's, after which the head is taken as it is", async () => {
  const scene = await stage();
  const pull = scene.repo.openPull(pin("2.0"));
  const { event, catchUp } = laggingPush(pull);
  expect([await scene.run(event), pull.comments]).toEqual([LAGGING, []]);
  await aged(scene, event);
  expect(pull.comments).toMatchObject([{ body: expect.stringContaining("→ 2.0") }]);
  catchUp();
  await scene.run(event);
  expect(pull.comments).toMatchObject([{ body: expect.stringContaining("→ 3.0") }]);
});

test("a head that is two pushes behind is told by its time", async () => {
  const scene = await stage();
  const { event } = laggingPush(scene.repo.openPull(pin("2.0")));
  event.payload.before = "0".repeat(40);
  event.payload.pull_request.updated_at = "2099-01-01T00:00:00Z";
  expect(await scene.run(event)).toEqual(LAGGING);
});

test("an event that comes late waits for nothing", async () => {
  const scene = await stage();
  const pull = scene.repo.openPull(pin("2.0"));
  const late = pull.push(pin("3.0")).event("synchronize");
  pull.push(pin("4.0"));
  expect(await scene.run(late)).toMatchObject({ status: "done" });
});

test("with no queue, the wait is in the process", async () => {
  const { github, repo, api, job } = await stage();
  const pull = repo.openPull(pin("2.0"));
  const { event, catchUp } = laggingPush(pull);
  github.fail({ route: /pulls\/1$/, status: 404 });
  github.fail({ route: /pulls\/1$/, skip: 2, run: catchUp });
  expect(await readPullAfterLag(api({ secondMs: 20 }), 1, job(event).seen)).toMatchObject({ sha: event.payload.after });
});
