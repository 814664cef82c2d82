import { describe, expect, test } from "@jest/globals";
import { osvRecord } from "../support/index-server.js";
import { connect, file, pin, rulesOf, sdist, serve, setUp, wheel } from "./harness.js";

const PURE = "py3-none-any";
const LINUX = "cp313-cp313-manylinux_2_17_x86_64";
const on = (date: string) => ({ "upload-time": `${date}T10:00:00Z` });

describe.each(["json", "html"])("on a %s page", (format) => {
  test.each([
    [true, "`2.0` is yanked."],
    ["broke <b>", "`2.0` is yanked: `broke <b>`."],
  ])("a release is yanked with %j", async (yanked, message) => {
    const { resolve } = await setUp([wheel("1.0"), wheel("2.0", PURE, { yanked })], { format });
    expect((await resolve()).findings).toMatchObject([{ rule: "yanked", severity: "medium", message }]);
  });

  test("a quarantined project has no files, and a finding", async () => {
    const { resolve } = await setUp([], {
      format,
      projects: { demo: { "project-status": { status: "quarantined" } } },
    });
    const resolution = await resolve();
    expect(resolution).toMatchObject({ outcome: "failed", private: false });
    expect(rulesOf(resolution)).toEqual(["quarantined high"]);
  });

  test("lost attestations are found", async () => {
    const { resolve } = await setUp([wheel("1.0", PURE, {}, { provenance: {} }), wheel("2.0")], {
      format,
    });
    expect(rulesOf(await resolve())).toEqual(["attestation-lost medium"]);
  });
});

test("a yanked old release and an archived project are notes", async () => {
  const projects = { demo: { "project-status": { status: "archived" } } };
  const { resolve } = await setUp([wheel("1.0", PURE, { yanked: true }), wheel("2.0")], { projects });
  expect(await resolve()).toMatchObject({
    findings: [],
    notes: ["The project is archived.", "The old release, `1.0`, is yanked."],
  });
});

test("a version that is not listed is a finding, and an unknown project is not", async () => {
  const { resolve } = await setUp([wheel("1.0")]);
  expect(await resolve()).toMatchObject({
    outcome: "failed",
    findings: [{ rule: "unlisted" }],
    notChecked: [{ why: expect.stringMatching(/lists no wheel or sdist of `demo 2.0`$/) }],
  });
  expect(await resolve({ name: "other" })).toMatchObject({ outcome: "failed", findings: [] });
});

test("what stands against the new release is told when the old one is gone", async () => {
  const resolution = await (await setUp([wheel("2.0", PURE, { yanked: true })])).resolve();
  expect([resolution.outcome, rulesOf(resolution)]).toEqual(["failed", ["yanked medium"]]);
});

test("a deleted release is read from its address in the lock", async () => {
  const gone = wheel("1.0", PURE, {}, { unlisted: true });
  const { index, resolve, catalog } = await setUp([gone, wheel("2.0")]);
  const resolution = await resolve({
    from: pin("1.0", { files: [{ url: index.fileUrl(gone.filename), hashes: {} }] }),
  });
  expect(resolution).toMatchObject({ findings: [], notes: [expect.stringContaining("no longer listed")] });
  expect(await catalog.download(resolution.from)).toMatchObject({ trust: "unverified" });
});

test.each([
  ["a days-old release", [wheel("2.0", PURE, on("2025-05-30"))], ["young-release info"]],
  ["a week-old release", [wheel("2.0", PURE, on("2025-05-20"))], []],
  ["a wheel a day after its sdist", [sdist("2.0"), wheel("2.0", PURE, on("2025-01-16"))], []],
  ["a late pure wheel", [sdist("2.0"), wheel("2.0", PURE, on("2025-05-31"))], ["late-file medium"]],
  ["a late rebuild", [wheel("2.0", LINUX), wheel("2.0", `1-${LINUX}`, on("2025-04-01"))], ["late-file medium"]],
  ["a late wheel with a better tag", [wheel("2.0"), wheel("2.0", LINUX, on("2025-04-01"))], ["late-file medium"]],
  ["a late wheel for a new Python", [sdist("2.0"), wheel("2.0", LINUX, on("2025-04-01"))], ["late-file info"]],
  ["a late wheel for another platform", [wheel("2.0"), wheel("2.0", "cp313-cp313-win32", on("2025-04-01"))], []],
])("%s", async (_, files, rules) => {
  expect(rulesOf(await (await setUp([wheel("1.0"), ...files])).resolve())).toEqual(rules);
});

test("a downgrade to before attestations needs no look", async () => {
  const { resolve } = await setUp([wheel("1.0", PURE, on("2024-01-01")), wheel("2.0", PURE, {}, { provenance: {} })]);
  expect(rulesOf(await resolve({ from: pin("2.0"), to: pin("1.0") }))).toEqual(["attestation-lost info"]);
});

test("a new dependency is judged by its first release", async () => {
  const others = [
    file("fresh-1.0.tar.gz", on("2025-05-28")),
    file("mature-1.0.tar.gz"),
    file("mature-2.0.tar.gz", on("2025-05-31")),
  ];
  const { resolve, catalog } = await setUp([wheel("1.0"), wheel("2.0"), ...others]);
  expect(await catalog.checkNewDependencies((await resolve()).to, ["fresh", "mature", "absent", "gone"])).toMatchObject(
    {
      findings: [
        {
          severity: "medium",
          message: "Newly requires `fresh`, which is only days old: it was first published on 2025-05-28.",
        },
      ],
      notChecked: [{ what: "the age of the newly required `absent` and `gone`" }],
    },
  );
});

describe("advisories", () => {
  const record = (id: string, versions: string[], more = {}) => osvRecord({ id, name: "demo", versions, ...more });
  const QUESTION = { name: "Demo", from: "1.0", to: "2.0" };

  async function ask(advisories: unknown[], more = {}) {
    const osv = await serve({ advisories, ...more });
    return { osv, ...(await connect(osv.url, { env: { WHEELWATCH_OSV_URL: osv.osvUrl } })) };
  }

  test("are merged by alias, over pages, and sorted by what the update does", async () => {
    const records = [
      record("PYSEC-1", ["1.0"], { aliases: ["CVE-1"] }),
      record("GHSA-fixed", ["1.0"], { aliases: ["CVE-1"], summary: "Old fault" }),
      record("GHSA-stays", ["1.0", "2.0"], { details: "First line\nSecond" }),
      record("GHSA-new", ["2.0"], { summary: "New fault", database_specific: { severity: "HIGH" } }),
    ];
    const [answer] = await (await ask(records, { osvPageSize: 2 })).catalog.advisories([QUESTION]);
    expect(answer.advisories).toEqual([
      { id: "GHSA-new", aliases: [], summary: "New fault", effect: "introduced", malware: false },
      { id: "GHSA-fixed", aliases: ["CVE-1", "PYSEC-1"], summary: "Old fault", effect: "fixed", malware: false },
      { id: "GHSA-stays", aliases: [], summary: "First line", effect: "remains", malware: false },
    ]);
    expect(answer.findings).toMatchObject([{ severity: "high", message: "Brings in `GHSA-new`: `New fault`." }]);
  });

  const vector = (score: string) => ({ severity: [{ type: "CVSS_V3", score }] });
  const CRITICAL = vector("CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H");
  test.each([
    [CRITICAL, "high"],
    [vector("CVSS:4.0/AV:N/AC:L/AT:N/PR:N/UI:N/VC:H/VI:N/VA:N/SC:N/SI:N/SA:N"), "high"],
    [vector("CVSS:3.1/AV:N/AC:L/PR:N/UI:R/S:C/C:L/I:L/A:N"), "medium"],
    [{ ...CRITICAL, database_specific: { severity: "MODERATE" } }, "medium"],
    [vector("CVSS:9/nonsense"), "medium"],
  ])("are rated by %j as %s", async (fields, severity) => {
    const [answer] = await (await ask([record("PYSEC-1", ["2.0"], fields)])).catalog.advisories([QUESTION]);
    expect(rulesOf(answer)).toEqual([`advisory ${severity}`]);
  });

  test("are awaited for longer than an index's page", async () => {
    const osv = await serve({ faults: [{ mode: "late" }] });
    const { catalog, resolve } = await connect(osv.url, {
      env: { WHEELWATCH_OSV_URL: osv.osvUrl },
      timing: { silenceMs: 950 },
    });
    expect((await catalog.advisories([QUESTION]))[0].notChecked).toEqual([]);
    expect((await resolve()).notChecked[0].why).toMatch("stalled");
  });

  test("malware is told though the old release had it too, and though its record cannot be read", async () => {
    const { osv, catalog } = await ask([record("MAL-2025-1", ["1.0", "2.0"])]);
    osv.fail({ path: "/vulns/", status: 500 });
    const [answer] = await catalog.advisories([QUESTION]);
    expect(answer).toMatchObject({
      findings: [{ rule: "malware", severity: "high" }],
      notChecked: [{ retryable: true }],
    });
  });

  test("are asked anew each time, and a record only when it has changed", async () => {
    const { osv, catalog } = await ask([record("GHSA-a", ["2.0"])]);
    await catalog.advisories([QUESTION]);
    await catalog.advisories([QUESTION]);
    osv.options.advisories = [record("GHSA-a", ["2.0"], { summary: "Revised", modified: "2025-03-01T00:00:00Z" })];
    expect((await catalog.advisories([QUESTION]))[0].advisories[0].summary).toBe("Revised");
    expect(osv.requests.map(({ method }) => method)).toEqual(["POST", "GET", "POST", "POST", "GET"]);
  });

  test("go in batches of a thousand, and come back in order", async () => {
    const { osv, catalog } = await ask([record("GHSA-a", ["2.0"])]);
    const others = Array.from({ length: 600 }, (_, at) => ({ ...QUESTION, name: `p${at}` }));
    const answers = await catalog.advisories([...others, QUESTION]);
    expect(answers.findIndex(({ advisories }) => advisories.length > 0)).toBe(600);
    expect(osv.requests.filter(({ method }) => method === "POST")).toHaveLength(2);
  });

  test.each([
    { status: 503 },
    { body: "<html>" },
    { body: '{"results":[{}]}' },
    { body: '{"results":[{"next_page_token":"x"},{"next_page_token":"x"}]}' },
  ])("are not checked after %j", async (fault) => {
    const [answer] = await (await ask([], { faults: [fault] })).catalog.advisories([QUESTION]);
    expect(answer.notChecked).toMatchObject([{ what: "advisories", retryable: true }]);
  });
});
