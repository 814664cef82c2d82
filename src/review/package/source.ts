import type { RemoteFile } from "../../index/catalog.js";
import { provenanceSeverity } from "../../index/findings/provenance.js";
import { asBuffer } from "../../model/bytes.js";
import { finding, type Finding, type NotChecked } from "../../model/finding.js";
import type { PackageReview } from "../../model/review.js";
import { quote, type Sentence } from "../../model/text.js";
import type { Attestation, Signer } from "../../source/attestation.js";
import { checkSource, unknownSource } from "../../source/check.js";
import type { Session } from "../../source/client.js";
import { publisherChanged } from "../../source/publishers.js";
import { mergeNotes } from "../../source/release-notes.js";
import { upstreamNotes } from "../../source/upstream-notes.js";
import type { OldAndNew } from "../../wheel/open-pair.js";
import { analysisVersion, type CompareFiles } from "../archives/cached-comparisons.js";
import { gapFrom } from "./result.js";
import type { ReviewContext } from "./review-package.js";

export interface SourceAccess {
  /** Sigstore's trusted root, as JSON. */
  readonly trustedRoot: string;
  /** Null when looking up source on GitHub is turned off. */
  readonly github: { readonly url: string; openSession(): Session } | null;
}

type Update = Awaited<ReturnType<CompareFiles>> & { readonly files: OldAndNew<RemoteFile>; readonly private: boolean };

type Result = Required<Pick<PackageReview, "source" | "releaseNotes" | "findings" | "notes" | "notChecked">>;

/** Tags and releases on GitHub can change, so even a clean result is cached for only a day. */
const CACHE_TTL_MS = 86_400_000;

/** Verifies the new release's attestations, compares it with its commit, and finds its release notes. */
export async function reviewSource(update: Update, context: ReviewContext): Promise<Result> {
  const { files, readings } = update;
  const { source, store } = context;
  const identity = (["old", "new"] as const).map((side) => {
    const { scope, filename, provenance } = files[side] ?? {};
    return [scope, filename, provenance, readings[side]?.sha256, readings[side]?.trust];
  });
  const key = JSON.stringify(["source", await analysisVersion(), source, update.private, identity]);
  const hasHashes = [readings.old, readings.new].every((reading) => !reading || reading.sha256);
  const isCacheable = hasHashes && (source.github !== null || files.new.provenance !== undefined);

  const stored = isCacheable && (await store.get(key));
  const { at, result: known }: { at: number; result?: Result } = stored ? JSON.parse(asBuffer(stored).toString()) : {};
  if (known && Math.abs(Date.now() - at) < CACHE_TTL_MS) return known;

  const result = await examine(update, context);
  // A maintainer may yet push the missing tag, and a re-run must then turn the check green.
  const isClean = result.findings.every(({ severity }) => severity === "info") && result.notChecked.length === 0;
  if (isCacheable && isClean) await store.put(key, Buffer.from(JSON.stringify({ at: Date.now(), result })));
  return result;
}

async function examine(update: Update, context: ReviewContext): Promise<Result> {
  const { files, readings } = update;
  const [old, next] = await Promise.all([
    files.old && attestationsOf(files.old, readings.old?.sha256, context, files.new.provenance !== undefined),
    attestationsOf(files.new, readings.new.sha256, context, true),
  ]);
  const signers = { old: old && verifiedSigner(old), new: verifiedSigner(next) };
  const result = await compareWithCommit(update, signers, context);
  // For a wheel read by ranges, the signature covers only the index's declared hash, which we could not verify.
  const attested = signers.new !== undefined && readings.new.trust !== "declared";
  const hasSameIndex = files.old?.index === files.new.index;
  return {
    ...result,
    source: { ...result.source, ...(files.new.provenance !== undefined && { attested }) },
    findings: [
      ...invalidAttestations(files.new, next),
      ...(files.old && old && hasSameIndex
        ? publisherChanged(claimedSigners(old), claimedSigners(next), provenanceSeverity(files.old, files.new))
        : []),
      ...result.findings,
    ],
    notChecked: [...attestationGaps(old, next), ...result.notChecked],
  };
}

/** A file's attestations, or why they could not be fetched. */
type Attestations = { readonly all: readonly Attestation[]; readonly gap?: NotChecked };

async function attestationsOf(
  file: RemoteFile,
  sha256: string | undefined,
  { catalog, pool, source, signal }: ReviewContext,
  isNeeded: boolean,
): Promise<Attestations> {
  try {
    const provenance = isNeeded || source.github ? await catalog.provenance(file) : null;
    if (provenance === null) return { all: [] };
    if (!sha256) return { all: [{ status: "unverified", why: "the file was read in part, and has no stated hash" }] };
    const task = { provenance, filename: file.filename, sha256, trustedRoot: source.trustedRoot };
    return { all: await pool.run("verifyProvenance", task) };
  } catch (error) {
    signal?.throwIfAborted();
    return { all: [], gap: gapFrom("its attestations", error) };
  }
}

function verifiedSigner({ all }: Attestations): Signer | undefined {
  if (all.some(({ status }) => status === "invalid")) return undefined;
  const signers = all.flatMap((each) => (each.status === "verified" ? each.signer : []));
  return signers.find(({ commit }) => commit !== undefined) ?? signers[0];
}

/** A certificate that names another publisher is worth a look even when it could not be verified. */
function claimedSigners({ all }: Attestations): Signer[] {
  return all.flatMap((each) => (each.status === "invalid" ? [] : (each.signer ?? [])));
}

function invalidAttestations({ filename }: RemoteFile, { all }: Attestations): Finding[] {
  const invalid = all.find((each) => each.status === "invalid");
  if (!invalid) return [];
  return [
    finding("attestation-invalid", "high", `The attestation of ${quote(filename)} does not hold: ${invalid.why}.`),
  ];
}

function attestationGaps(old: Attestations | null, next: Attestations): NotChecked[] {
  const whyUnverified = ({ all }: Attestations): Sentence | undefined =>
    all.every((each) => each.status === "unverified") ? all[0]?.why : undefined;
  const why = whyUnverified(next);
  if (next.gap) return [next.gap];
  if (why) return [{ what: "its attestation", why: `it could not be verified, since ${why}` }];
  if (!old || next.all.length === 0) return [];
  if (old.gap) return [{ ...old.gap, what: "a change of publisher" }];
  const isUnknown = old.all.length > 0 && claimedSigners(old).length === 0;
  return isUnknown ? [{ what: "a change of publisher", why: "the old release's attestation names none" }] : [];
}

async function compareWithCommit(
  { files, comparison, archives, private: isPrivate }: Update,
  signers: OldAndNew<Signer | undefined>,
  { source: { github }, pool, signal }: ReviewContext,
): Promise<Result> {
  const { name, versions, repositories, contents } = comparison;
  const described = contents.releaseNotes ?? [];
  const unknown = (why: Sentence): Result => ({ ...unknownSource(why), releaseNotes: described, notChecked: [] });
  if (!github) return unknown("`WHEELWATCH_SOURCE_URL` is `off`");
  if (isPrivate) return unknown("GitHub is asked nothing about a private package");

  const originOf = (side: "old" | "new") => ({
    version: versions[side] ?? "",
    repositories: repositories?.[side] ?? [],
    signer: signers[side] ?? undefined,
  });
  const question = { name, origins: { old: files.old && originOf("old"), new: originOf("new") } };
  let result = unknown("GitHub could not be asked");
  let step = "whether its files are in its repository";
  try {
    const { repository, located, ...answer } = await checkSource(question, github.openSession(), {
      match: async (side, tree) => pool.run("matchTree", { archives: await archives(), side, tree }),
      judge: async (evidence) => pool.run("judgeSource", { archives: await archives(), evidence }),
    });
    [result, step] = [{ ...result, ...answer }, "its release notes"];
    const upstream =
      repository && (await upstreamNotes({ name, versions }, repository, located, contents.changelogUrl));
    return { ...result, releaseNotes: mergeNotes([...(upstream ?? []), ...described]) };
  } catch (error) {
    signal?.throwIfAborted();
    return { ...result, notChecked: [gapFrom(step, error)] };
  }
}
