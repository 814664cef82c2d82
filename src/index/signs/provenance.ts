import { WheelwatchError } from "../../model/errors.js";
import { finding, type Finding, type Severity } from "../../model/finding.js";
import { quote, quoteSome } from "../../model/text.js";
import { compareVersionTexts } from "../../python/version.js";
import type { Observations } from "../catalog.js";
import { hostOf, resolveLink } from "../http/access.js";
import type { GetDocument } from "../http/documents.js";
import { gap } from "../http/failures.js";
import { fieldsOf, listOf, parseJson, textOf } from "../../model/json.js";
import type { ListedFile } from "../simple/project.js";

interface Publisher {
  /** Who may publish: the service, and the repository or account there. */
  readonly identity: string;
  readonly workflow: string;
}

/** Goes by what the index states (PEP 740). No signature is verified. */
export async function compareProvenance(
  from: ListedFile,
  to: ListedFile,
  getDocument: GetDocument,
  signal: AbortSignal | undefined,
): Promise<Observations> {
  if (from.provenance === undefined || from.route.index !== to.route.index) return { findings: [], notChecked: [] };
  // Going back to a release from before the project took up attestations, or moved, is no sign of anything.
  const goesBack =
    from.uploaded && to.uploaded
      ? to.uploaded < from.uploaded
      : compareVersionTexts(to.parsed.version, from.parsed.version) < 0;
  const severity = goesBack ? "info" : "medium";
  if (to.provenance === undefined) {
    const message = `The index has attestations for ${quote(from.parsed.version)}, and none for ${quote(to.filename)}.`;
    return { findings: [finding("attestation-lost", severity, message)], notChecked: [] };
  }
  try {
    const asked = [publishersOf(from, getDocument, signal), publishersOf(to, getDocument, signal)] as const;
    // When both fail, the one that is reported must not depend on which was quicker.
    await Promise.allSettled(asked);
    const [before, after] = await Promise.all(asked);
    return { findings: publisherChanged(before, after, severity), notChecked: [] };
  } catch (error) {
    return { findings: [], notChecked: [gap("the publisher", error)] };
  }
}

function publisherChanged(before: Publisher[], after: Publisher[], severity: Severity): Finding[] {
  const changeOf = (key: keyof Publisher) => {
    const old = before.map((publisher) => publisher[key]);
    const known = new Set(old.map((value) => value.toLowerCase()));
    const fresh = after.map((publisher) => publisher[key]).filter((value) => !known.has(value.toLowerCase()));
    return fresh.length > 0 ? `${quoteSome(fresh)}, where the old release had ${quoteSome(old)}` : null;
  };
  const [identity, workflow] = [changeOf("identity"), changeOf("workflow")];
  if (identity) return [finding("publisher-changed", severity, `The publisher is ${identity}.`)];
  return workflow ? [finding("publisher-changed", "info", `The publishing workflow is ${workflow}.`)] : [];
}

async function publishersOf(
  file: ListedFile,
  getDocument: GetDocument,
  signal: AbortSignal | undefined,
): Promise<Publisher[]> {
  const { index, scope } = file.route;
  const subject = `the provenance of ${quote(file.filename)}`;
  const url = resolveLink(file.provenance ?? "", file.base);
  const accept = "application/vnd.pypi.integrity.v1+json, application/json; q=0.1";
  const document =
    url && (await getDocument({ service: index, scope, url, accept, limit: "apiReplyBytes", subject, signal }));
  const publishers = listOf(fieldsOf(parseJson(document?.text ?? "")).attestation_bundles).flatMap((bundle) => {
    const { kind, repository, email, workflow, workflow_filepath: path } = fieldsOf(fieldsOf(bundle).publisher);
    if (!textOf(kind)) return [];
    const identity = [kind, repository, email].flatMap((part) => textOf(part) ?? []).join(" ");
    return [{ identity, workflow: textOf(workflow) ?? textOf(path) ?? "none" }];
  });
  if (publishers.length > 0) return publishers;
  throw new WheelwatchError("bad-reply", `${hostOf(index.url)} names no publisher in ${subject}`);
}
