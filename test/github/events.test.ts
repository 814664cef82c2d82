import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { queueCommandFor } from "../../src/github/events.js";
import { jobKey, reviewJobSchema } from "../../src/github/job.js";
import { WheelwatchError } from "../../src/model/errors.js";
import { pin, stage } from "./stage.js";

const order = ({ name, payload }: any) => queueCommandFor(name, payload);

test("the actions of a pull request", async () => {
  const { repo } = await stage();
  repo.commit({}, "release");
  const pull = repo.openPull(pin("2.0"));
  const actions = ["opened", "reopened", "synchronize", "unlocked", "closed", "edited", "labeled", "ready_for_review"];
  expect(actions.map((action) => order(pull.event(action))?.action ?? "-").join(" ")).toBe(
    "run run run run drop - - -",
  );
  expect(order(pull.event("edited", { changes: { body: { from: "" } } }))).toBeNull();
  expect(order(pull.retarget("release"))).toEqual({
    action: "run",
    job: {
      kind: "pull",
      installationId: repo.installation.id,
      repositoryId: repo.id,
      owner: "acme",
      repo: "shop",
      number: 1,
      seen: expect.objectContaining({ sha: pull.sha }),
    },
  });
});

test("jobs share a key only when either can stand for the other", async () => {
  const { repo } = await stage();
  const pull = repo.openPull(pin("2.0"));
  const run = { id: 7, head_sha: pull.sha, annotations: [], actions: [{ identifier: "accept" }] };
  const group = pull.enqueue();
  const sets = [
    [pull.event("opened"), pull.push(pin("3.0")).event("synchronize"), pull.event("closed")],
    [repo.openPull(pin("2.0")).event("opened")],
    [repo.rerunEvent(run), repo.rerunEvent(run, { suite: true })],
    [repo.pressEvent(run, "ada")],
    [repo.pressEvent(run, "eve")],
    [group, { ...group, payload: { ...group.payload, action: "destroyed" } }],
  ];
  const jobs = sets.map((events) => events.map((event) => order(event)!.job));
  expect(jobs.map((same) => new Set(same.map(jobKey)).size)).toEqual(sets.map(() => 1));
  expect(new Set(jobs.flat().map(jobKey)).size).toBe(sets.length);
  for (const job of jobs.flat()) {
    expect(jobKey(job)).toMatch(/^[a-z\d-]+$/);
    expect(reviewJobSchema.parse(JSON.parse(JSON.stringify(job)))).toEqual(job);
  }
  expect(order(group)!.job).toMatchObject({ number: 1, baseSha: pull.baseSha });
});

test("other events and buttons are nothing, and a broken event says what it lacks", () => {
  expect(queueCommandFor("ping", { zen: "" })).toBeNull();
  expect(queueCommandFor("check_suite", { action: "requested" })).toBeNull();
  expect(
    queueCommandFor("check_run", { action: "requested_action", requested_action: { identifier: "fix" } }),
  ).toBeNull();
  expect(() => queueCommandFor("pull_request", { action: "opened" })).toThrow(
    "pull_request.opened event has no valid installation",
  );
});

test("any payload gives an answer or our own error", async () => {
  const { repo } = await stage();
  const pull = repo.openPull(pin("2.0"));
  const events = fc.constantFrom(pull.event("opened"), pull.enqueue());
  const field = fc.constantFrom("action", "repository", "installation", "pull_request", "merge_group");
  const holds = ({ name, payload }: any, key: string, value: unknown) => {
    try {
      const job = queueCommandFor(name, { ...payload, [key]: value })?.job;
      return !job || reviewJobSchema.safeParse(job).success;
    } catch (error) {
      return error instanceof WheelwatchError;
    }
  };
  expect(fc.check(fc.property(events, field, fc.jsonValue(), holds), { seed: 1 }).counterexample).toBeNull();
});
