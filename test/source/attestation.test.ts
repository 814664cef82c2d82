import { describe, expect, test } from "@jest/globals";
import { createSigstore } from "../support/sigstore.js";
import { commitId } from "../support/source-server.js";
import { save } from "../support/update.js";
import { commitOf, findingsOf, NEW, OLD, rulesOf, scene, TAGS, wheelOf } from "./scene.js";

const sigstore = createSigstore();
const WHEELWATCH_SIGSTORE_ROOT = save({ filename: "root.json", bytes: Buffer.from(sigstore.trustedRoot) });
const [oldWheel, newWheel] = [wheelOf("1.0", OLD), wheelOf("2.0", NEW)];
const OURS = { repository: "acme/demo", repositoryId: "1" };
const signedOld = sigstore.attest(oldWheel, OURS);
const signedNew = (claims = {}) => sigstore.attest(newWheel, { ...OURS, ...claims });
const attestationIn = (provenance) => provenance.attestation_bundles[0].attestations[0];

function attested(provenance, { env, ...options }: any = {}) {
  const files = [
    { ...oldWheel, provenance: signedOld },
    { ...newWheel, provenance },
  ];
  return scene({ files, env: { WHEELWATCH_SIGSTORE_ROOT, ...env }, ...options });
}
const compare = async (provenance, options?) => (await attested(provenance, options)).compare();

test("the attested commit is taken, though it has no tag", async () => {
  const commit = commitOf(NEW, { README: "untagged" });
  const options = { tags: { "v1.0": TAGS["v1.0"] }, repository: { commits: [commit] } };
  expect(await compare(signedNew({ commit: commitId(commit) }), options)).toMatchObject({
    source: { status: "same", attested: true, commit: commitId(commit) },
    findings: [],
    notChecked: [],
  });
});

test("where the job built another commit than it ran on, the tag is taken", async () => {
  const review = await compare(signedNew({ commit: commitId(TAGS["v1.0"]) }));
  expect(review.source).toMatchObject({ status: "same", ref: "v2.0", attested: true });
});

test("a fork's commit is not taken, though GitHub serves it under the parent's name", async () => {
  const commit = commitOf(NEW, { README: "fork" });
  const provenance = signedNew({ repository: "thief/demo", repositoryId: "2", commit: commitId(commit) });
  const review = await compare(provenance, { tags: { "v1.0": TAGS["v1.0"] }, repository: { commits: [commit] } });
  expect(rulesOf(review)).toEqual(["publisher-changed medium", "source-untagged medium"]);
});

test("it is verified with no source service too", async () => {
  const review = await compare(signedNew(), { env: { WHEELWATCH_SOURCE_URL: "off" } });
  expect(review.source).toMatchObject({ status: "unknown", attested: true });
});

describe("an attestation that does not hold", () => {
  const altered = (alter) => {
    const provenance = signedNew();
    alter(attestationIn(provenance), attestationIn(signedNew()));
    return provenance;
  };
  test.each([
    ["replayed", signedOld, "it was made for `demo-1.0-py3-none-any.whl`"],
    ["of other bytes", sigstore.attest({ ...newWheel, bytes: "x" }, OURS), "it was made for a file with other content"],
    [
      "missigned",
      altered((one, other) => (one.envelope = other.envelope)),
      "its signature is not that of its certificate",
    ],
    [
      "with another's log entry",
      altered(
        (one, other) =>
          (one.verification_material.transparency_entries = other.verification_material.transparency_entries),
      ),
      "its entry in the transparency log is for something else",
    ],
  ])("%s", async (_, provenance, why) => {
    const review = await compare(provenance);
    expect(review.source.attested).toBe(false);
    const message = `The attestation of \`demo-2.0-py3-none-any.whl\` does not hold: ${why}.`;
    expect(findingsOf(review)).toMatchObject([{ rule: "attestation-invalid", severity: "high", message }]);
  });
});

test.each([
  ["a root that does not know its authority", signedNew(), { WHEELWATCH_SIGSTORE_ROOT: "" }, /may be out of date$/],
  ["an unknown predicate", signedNew({ predicateType: "https://example.com/new" }), {}, /unknown kind$/],
  ["a form that cannot be read", { attestation_bundles: [{ attestations: [{ version: 2 }] }] }, {}, /cannot be read$/],
])("%s is not verified, and no forgery", async (_, provenance, env, why) => {
  expect(await compare(provenance, { env })).toMatchObject({
    source: { status: "same", attested: false },
    findings: [],
    notChecked: [{ what: "its attestation", why: expect.stringMatching(why) }],
  });
});

describe("publishers", () => {
  test.each([
    [{ repository: "acme/renamed" }, []],
    [{ workflow: "ci.yml" }, ["publisher-changed info"]],
    [{ repository: "other/demo", repositoryId: "2" }, ["publisher-changed medium"]],
    [{ repositoryId: "2" }, ["publisher-changed medium"]],
  ])("%j", async (claims, rules) => expect(rulesOf(await compare(signedNew(claims)))).toEqual(rules));

  test("the certificate counts, and the unsigned JSON beside it does not", async () => {
    const [thief, honest] = [signedNew({ repository: "thief/demo", repositoryId: "2" }), signedNew()];
    thief.attestation_bundles[0].publisher.repository = "acme/demo";
    honest.attestation_bundles[0].publisher.repository = "thief/demo";
    expect(findingsOf(await compare(thief))).toMatchObject([
      { message: "The publisher is `github.com/thief/demo`, where the old release had `github.com/acme/demo`." },
    ]);
    expect(findingsOf(await compare(honest))).toEqual([]);
  });

  test.each([
    ["2.0", "its attestations"],
    ["1.0", "a change of publisher"],
  ])("an outage for %s is a gap", async (version, what) => {
    const { compare, index } = await attested(signedNew());
    index.fail({ path: `/integrity/demo/${version}/`, status: 503 });
    expect(await compare()).toMatchObject({ outcome: "compared", notChecked: [{ what, retryable: true }] });
  });

  test("are not asked for when no findings are wanted", async () => {
    const { compare, index } = await attested(signedNew());
    await compare("demo", { parts: { patches: true, analysis: false } });
    expect(index.requests.filter(({ path }) => path.includes("integrity"))).toEqual([]);
  });
});
