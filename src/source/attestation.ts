import { bundleFromJSON } from "@sigstore/bundle";
import { X509Certificate } from "@sigstore/core";
import { TrustedRoot } from "@sigstore/protobuf-specs";
import { toSignedEntity, toTrustMaterial, Verifier } from "@sigstore/verify";
import { createPublicKey, X509Certificate as PemCertificate } from "node:crypto";
import { codeOf } from "../model/errors.js";
import { type Fields, fieldsOf, listOf, parseJson, textOf } from "../model/json.js";
import { memoize } from "../model/memo.js";
import { byText, quote, type Sentence } from "../model/text.js";
import { parseFilename } from "../python/filename.js";
import { versionKey } from "../python/version.js";

export interface AttestationTask {
  /** The index's provenance for the file (PEP 740). */
  readonly provenance: Fields;
  readonly filename: string;
  readonly sha256: string;
  /** Sigstore's trusted root, as JSON. */
  readonly trustedRoot: string;
}

/** Who signed, according to the certificate. The index's own `publisher` field is unsigned, so it is not used. */
export interface Signer {
  /** The repository's address, or the account if the certificate names no repository. */
  readonly identity: string;
  readonly repositoryUrl: string | undefined;
  readonly repositoryId: string | undefined;
  /** The path of the workflow that ran. */
  readonly workflow: string | undefined;
  readonly commit: string | undefined;
  readonly ref: string | undefined;
}

export type Attestation =
  | { readonly status: "verified"; readonly signer: Signer }
  /** The attestation is proved to be wrong for this file. `why` is a clause, not a whole sentence. */
  | { readonly status: "invalid"; readonly why: Sentence }
  /** Nothing is proved either way, so `signer` is only what the certificate claims. */
  | { readonly status: "unverified"; readonly why: Sentence; readonly signer?: Signer };

const PREDICATES = new Set(["https://docs.pypi.org/attestations/publish/v1", "https://slsa.dev/provenance/v1"]);
/** Fulcio's certificate extensions, which its docs/oid-info.md lists. */
const FULCIO = "1.3.6.1.4.1.57264.1";
const EXTENSIONS = { repositoryUrl: 12, commit: 13, ref: 14, repositoryId: 15, workflow: 18 };
/** Real files have one or two attestations and log entries. They are limited because each costs signature checks. */
const MAX_ATTESTATIONS = 8;
const MAX_LOG_ENTRIES = 4;
const UNREADABLE = { status: "unverified", why: "it is in a form that cannot be read" } as const;
const UNKNOWN_ROOT = "Sigstore's trusted root does not vouch for its certificate or its log, and may be out of date";

const verifierFor = memoize((root: string) => new Verifier(toTrustMaterial(TrustedRoot.fromJSON(JSON.parse(root)))));

/** Verifies each attestation of one file, offline. There is always at least one result. */
export function verifyProvenance(task: AttestationTask): Attestation[] {
  const verifier = verifierFor(task.trustedRoot);
  const results = listOf(task.provenance.attestation_bundles)
    .flatMap((bundle) => listOf(fieldsOf(bundle).attestations))
    .slice(0, MAX_ATTESTATIONS)
    .map((attestation) => {
      try {
        return verifyOne(fieldsOf(attestation), task, verifier);
      } catch {
        // The libraries throw plain errors for JSON, base64 or DER that is malformed.
        return UNREADABLE;
      }
    });
  return results.length > 0 ? results : [UNREADABLE];
}

/** Checks that need no trusted root come first, so that a stale root neither hides a forgery nor is reported as one. */
function verifyOne(attestation: Fields, task: AttestationTask, verifier: Verifier): Attestation {
  const { statement, signature } = fieldsOf(attestation.envelope);
  const { certificate: rawBytes, transparency_entries: entries } = fieldsOf(attestation.verification_material);
  const tlogEntries = listOf(entries);
  if (attestation.version !== 1 || tlogEntries.length > MAX_LOG_ENTRIES) return UNREADABLE;
  const entity = toSignedEntity(
    bundleFromJSON({
      mediaType: "application/vnd.dev.sigstore.bundle.v0.3+json",
      verificationMaterial: { certificate: { rawBytes }, tlogEntries },
      dsseEnvelope: {
        payload: statement,
        payloadType: "application/vnd.in-toto+json",
        signatures: [{ sig: signature }],
      },
    }),
  );
  const der = fromBase64(rawBytes);
  const certificate = X509Certificate.parse(der);
  const key = createPublicKey({ key: certificate.publicKey, format: "der", type: "spki" });
  if (!entity.signature.verifySignature(key))
    return { status: "invalid", why: "its signature is not that of its certificate" };

  const { subject, predicateType } = fieldsOf(parseJson(fromBase64(statement).toString()));
  const fault = subjectFault(listOf(subject), task);
  if (fault) return { status: "invalid", why: fault };
  const signer = signerOf(certificate);
  if (!PREDICATES.has(textOf(predicateType) ?? ""))
    return { status: "unverified", why: "it is of an unknown kind", signer };

  const bodies = entity.tlogEntries.map(({ canonicalizedBody }) => fieldsOf(parseJson(canonicalizedBody.toString())));
  if (!bodies.every(({ kind, apiVersion }) => kind === "dsse" && apiVersion === "0.0.1"))
    return { ...UNREADABLE, signer };
  const otherEntry = { status: "invalid", why: "its entry in the transparency log is for something else" } as const;
  if (!bodies.every((body) => isForCertificate(body, der))) return otherEntry;
  try {
    verifier.verify(entity);
    return { status: "verified", signer };
  } catch (error) {
    return codeOf(error) === "TLOG_BODY_ERROR" ? otherEntry : { status: "unverified", why: UNKNOWN_ROOT, signer };
  }
}

function subjectFault([subject, second]: readonly unknown[], { filename, sha256 }: AttestationTask): Sentence | null {
  if (subject === undefined || second !== undefined) return "it does not name exactly one file";
  const { name, digest } = fieldsOf(subject);
  if (filenameKey(textOf(name) ?? "") !== filenameKey(filename)) return `it was made for ${quote(textOf(name) ?? "")}`;
  return textOf(fieldsOf(digest).sha256)?.toLowerCase() === sha256 ? null : "it was made for a file with other content";
}

/** A key that is the same for two spellings of one distribution's file name. */
function filenameKey(filename: string): string {
  const parsed = parseFilename(filename);
  if (!parsed) return filename;
  const parts = Object.values({ ...parsed, version: versionKey(parsed.version) });
  return JSON.stringify(parts.map((part) => (Array.isArray(part) ? part.toSorted(byText) : part)));
}

/**
 * Whether a log entry is for this certificate. @sigstore/verify checks that only from version 4, which needs a later
 * Node than we support.
 */
function isForCertificate({ spec }: Fields, der: Buffer): boolean {
  const [signature] = listOf(fieldsOf(spec).signatures);
  return new PemCertificate(fromBase64(fieldsOf(signature).verifier)).raw.equals(der);
}

function signerOf(certificate: X509Certificate): Signer {
  const read = (name: keyof typeof EXTENSIONS) =>
    certificate.extension(`${FULCIO}.${EXTENSIONS[name]}`)?.valueObj.subs[0]?.value.toString();
  const repositoryUrl = read("repositoryUrl");
  return {
    identity: repositoryUrl?.replace(/^https:\/\//, "") ?? certificate.subjectAltName ?? "nobody",
    repositoryUrl,
    repositoryId: read("repositoryId"),
    workflow: read("workflow")
      ?.replace(repositoryUrl ?? "", "")
      .replaceAll(/^\/+|@.*/g, ""),
    commit: read("commit"),
    ref: read("ref"),
  };
}

function fromBase64(text: unknown): Buffer<ArrayBuffer> {
  return Buffer.from(textOf(text) ?? "", "base64");
}
