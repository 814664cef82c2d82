import { WheelwatchError } from "../../model/errors.js";
import { finding, type Finding, type Severity } from "../../model/finding.js";
import type { Fields } from "../../model/json.js";
import { quote } from "../../model/text.js";
import { compareVersionTexts } from "../../python/version.js";
import type { RemoteFile } from "../catalog.js";
import type { Index } from "../config.js";
import { hostOf, resolveLink } from "../http/access.js";
import { type GetDocument, jsonIn } from "../http/documents.js";

/** Looks only at whether the index lists attestations (PEP 740). The signatures are verified in src/source. */
export function attestationLost(from: RemoteFile, to: RemoteFile): Finding[] {
  if (from.provenance === undefined || to.provenance !== undefined || from.index !== to.index || to.unlisted) return [];
  const message = `The index has attestations for ${quote(from.version)}, and none for ${quote(to.filename)}.`;
  return [finding("attestation-lost", provenanceSeverity(from, to), message)];
}

/**
 * A downgrade may go back to before the project used attestations, or changed its publisher, so it is not suspicious.
 */
export function provenanceSeverity(from: RemoteFile, to: RemoteFile): Severity {
  const goesBack =
    from.uploaded && to.uploaded ? to.uploaded < from.uploaded : compareVersionTexts(to.version, from.version) < 0;
  return goesBack ? "info" : "medium";
}

export async function fetchProvenance(
  getDocument: GetDocument,
  { provenance, filename, scope }: RemoteFile,
  index: Index,
  signal: AbortSignal | undefined,
): Promise<Fields | null> {
  if (provenance === undefined) return null;
  const subject = `the provenance of ${quote(filename)}`;
  const url = resolveLink(provenance);
  if (!url) throw new WheelwatchError("bad-reply", `${hostOf(index.url)} gives no usable address for ${subject}`);
  const accept = "application/vnd.pypi.integrity.v1+json, application/json; q=0.1";
  return getDocument({ service: index, scope, url, accept, limit: "apiReplyBytes", subject, signal }, jsonIn);
}
