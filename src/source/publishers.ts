import { finding, type Finding, type Severity } from "../model/finding.js";
import { quoteSome } from "../model/text.js";
import type { Signer } from "./attestation.js";

/** `severity` is that of a new publisher. Another workflow of the same one is always `info`. */
export function publisherChanged(before: readonly Signer[], after: readonly Signer[], severity: Severity): Finding[] {
  if (before.length === 0) return [];
  const describe = (fresh: readonly Signer[], nameOf: (signer: Signer) => string) => {
    const [now, then] = [fresh, before].map((signers) => quoteSome([...new Set(signers.map(nameOf))]));
    return now === then ? `another repository that is also named ${now}` : `${now}, where the old release had ${then}`;
  };

  const strangers = after.filter((signer) => !before.some((known) => isSamePublisher(known, signer)));
  if (strangers.length > 0) {
    return [
      finding("publisher-changed", severity, `The publisher is ${describe(strangers, ({ identity }) => identity)}.`),
    ];
  }
  const others = after.filter(({ workflow }) => !before.some((known) => known.workflow === workflow));
  if (others.length === 0) return [];
  const message = `The publishing workflow is ${describe(others, ({ workflow }) => workflow ?? "none")}.`;
  return [finding("publisher-changed", "info", message)];
}

/** A repository keeps its id when it is renamed, and whoever takes up the old name gets another. */
function isSamePublisher(a: Signer, b: Signer): boolean {
  const keyOf = ({ identity, repositoryId }: Signer) => `${identity.split("/")[0]} ${repositoryId}`;
  return a.repositoryId && b.repositoryId
    ? keyOf(a) === keyOf(b)
    : a.identity.toLowerCase() === b.identity.toLowerCase();
}
