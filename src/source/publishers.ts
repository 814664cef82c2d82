import { finding, type Finding, type Severity } from "../model/finding.js";
import { quoteSome } from "../model/text.js";
import type { Signer } from "./attestation.js";

/** `severity` applies to a new publisher. A different workflow of the same publisher is always `info`. */
export function publisherChanged(before: readonly Signer[], after: readonly Signer[], severity: Severity): Finding[] {
  if (before.length === 0) return [];
  const describe = (fresh: readonly Signer[], nameOf: (signer: Signer) => string) => {
    const [now, then] = [fresh, before].map((signers) => quoteSome([...new Set(signers.map(nameOf))]));
    return now === then ? `another repository that is also named ${now}` : `${now}, where the old release had ${then}`;
  };

  const newPublishers = after.filter((signer) => !before.some((known) => isSamePublisher(known, signer)));
  if (newPublishers.length > 0) {
    return [
      finding(
        "publisher-changed",
        severity,
        `The publisher is ${describe(newPublishers, ({ identity }) => identity)}.`,
      ),
    ];
  }
  const newWorkflows = after.filter(({ workflow }) => !before.some((known) => known.workflow === workflow));
  if (newWorkflows.length === 0) return [];
  const message = `The publishing workflow is ${describe(newWorkflows, ({ workflow }) => workflow ?? "none")}.`;
  return [finding("publisher-changed", "info", message)];
}

/** A repository keeps its id when it is renamed, and a new repository with the old name gets a different id. */
function isSamePublisher(a: Signer, b: Signer): boolean {
  const keyOf = ({ identity, repositoryId }: Signer) => `${identity.split("/")[0]} ${repositoryId}`;
  return a.repositoryId && b.repositoryId
    ? keyOf(a) === keyOf(b)
    : a.identity.toLowerCase() === b.identity.toLowerCase();
}
