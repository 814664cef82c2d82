import { expect, test } from "@jest/globals";
import { changeOfCommits, changeOfPull } from "../../src/github/change.js";
import { readPull } from "../../src/github/pull-request.js";
import { pin, stage } from "./stage.js";

const notes = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`docs/${index}.md`, `${index}`]));
const changeOf = async (api: any, pull: any) => changeOfPull(api(), await readPull(api(), pull.number));

test("lists each kind of change", async () => {
  const { repo, api } = await stage({ "old.txt": "a\nb\nc\n", "gone.txt": "x\n" });
  const pull = repo.openPull({
    ...pin("2.0"),
    "old.txt": null,
    "new.txt": "a\nb\nd\n",
    "gone.txt": null,
    "more.txt": "y\n",
  });
  expect((await changeOf(api, pull)).files).toEqual([
    { status: "removed", path: "gone.txt" },
    { status: "added", path: "more.txt" },
    { status: "renamed", path: "new.txt", oldPath: "old.txt" },
    { status: "modified", path: "requirements.txt" },
  ]);
});

test("the old side is the merge base: neither the branch's tip nor the lagging base.sha", async () => {
  const { repo, api } = await stage();
  const pull = repo.openPull(pin("2.0"));
  repo.commit(pin("1.1"));
  pull.rebase();
  repo.commit(pin("1.2"));
  expect(String(await (await changeOf(api, pull)).base.read("requirements.txt"))).toBe("demo==1.1\n");
});

test("a merged pull request still shows its change", async () => {
  const { repo, api } = await stage();
  const pull = Object.assign(repo.openPull(pin("2.0")), { state: "closed" });
  repo.branches.set("main", pull.head);
  expect((await changeOf(api, pull)).files).toEqual([{ status: "modified", path: "requirements.txt" }]);
});

test("a deleted fork is read through the base repository", async () => {
  const { repo, api } = await stage();
  const pull = Object.assign(repo.openPull(pin("2.0"), { fork: "eve" }), { forkDeleted: true });
  expect(String(await (await changeOf(api, pull)).head.read("requirements.txt"))).toBe("demo==2.0\n");
});

test("a long list is paged", async () => {
  const { repo, api, asked } = await stage();
  const change = await changeOf(api, repo.openPull({ ...notes(350), ...pin("2.0") }));
  expect([change.files.length, change.files.at(-1)!.path, change.notChecked]).toEqual([351, "requirements.txt", []]);
  expect(asked().filter((route: string) => route.endsWith("/files"))).toHaveLength(4);
});

test("past 3,000 files, the trees show the rest", async () => {
  const { repo, api } = await stage();
  const change = await changeOf(api, repo.openPull({ ...notes(3010), ...pin("2.0") }));
  expect(change.files).toHaveLength(3011);
  expect(change.files).toContainEqual({ status: "modified", path: "requirements.txt" });
  expect(change.notChecked).toEqual([]);
});

test("what neither the list nor the trees show is not checked", async () => {
  const { repo, api } = await stage({}, { treeEntries: 10 });
  const change = await changeOf(api, repo.openPull(notes(3010)));
  expect(change.notChecked).toEqual([{ what: "some changed files", why: expect.stringContaining("3,000") }]);
});

test("a large merge group is completed from the trees", async () => {
  const { repo, api } = await stage({ "z.txt": "z" });
  const pull = repo.openPull({ ...notes(320), ...pin("2.0"), "z.txt": null });
  expect((await changeOfCommits(api(), pull.baseSha, pull.sha)).files).toEqual(
    expect.arrayContaining([
      { status: "modified", path: "requirements.txt" },
      { status: "removed", path: "z.txt" },
    ]),
  );
});

test("a commit that GitHub cannot find yet is worth a retry", async () => {
  const { github, repo, api } = await stage();
  github.fail({ route: "/compare/", status: 404, times: 2 });
  await expect(changeOf(api, repo.openPull(pin("2.0")))).rejects.toMatchObject({ code: "not-found", retryable: true });
});

test.each([
  [422, "Server Error: Sorry, this diff is taking too long to generate."],
  [500, "Server Error: Sorry, this diff is taking too long to generate."],
  [500, "Server Error"],
])("when a comparison answers %i %j, the trees show the change from the merge base", async (status, message) => {
  const { github, repo, api } = await stage();
  const pull = repo.openPull(pin("2.0"));
  repo.commit({ ...pin("1.1"), "old.md": "a" });
  pull.rebase().push(notes(1));
  const { merge_group: group } = pull.enqueue().payload;
  repo.commit({ "later.md": "b" });
  github.fail({ route: "/compare/", status, message, times: Infinity });
  const quick = () => api({ secondMs: 50 });
  for (const change of [await changeOf(quick, pull), await changeOfCommits(quick(), group.base_sha, group.head_sha)]) {
    expect(change.files.map(({ path }) => path).sort()).toEqual(["docs/0.md", "requirements.txt"]);
    expect(String(await change.base.read("requirements.txt"))).toBe("demo==1.1\n");
  }
});

test("so they do when the list of files cannot be made", async () => {
  const { github, repo, api } = await stage();
  github.fail({ route: /files$/, status: 422, message: "Sorry, this diff is taking too long to generate." });
  expect((await changeOf(api, repo.openPull({ ...notes(350), ...pin("2.0") }))).files).toHaveLength(351);
});

test("a page that fails once is asked for again, and none is skipped", async () => {
  const { github, repo, api } = await stage();
  github.fail({ route: /files$/, skip: 1 });
  const { files } = await changeOf(api, repo.openPull(notes(350)));
  expect([files.length, new Set(files.map(({ path }) => path)).size]).toEqual([350, 350]);
});
