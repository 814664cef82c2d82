import { finding } from "../../model/finding.js";
import { plural, quote, type Sentence } from "../../model/text.js";
import type { Download, RemoteFile, StatedHash } from "../catalog.js";
import { digestFile, type StoredFile } from "../store.js";

/** With these algorithms a match proves nothing, although a mismatch still shows that the file differs. */
const WEAK_ALGORITHMS = new Set(["md5", "sha1"]);
const SHOWN_DIGITS = 12;

/** Checks a file against every hash that its index and its lock state. */
export async function verify({ filename, stated }: RemoteFile, { path, sha256 }: StoredFile): Promise<Download> {
  const actual = new Map([["sha256", sha256]]);
  for (const { algorithm } of stated.flatMap(({ digests }) => digests)) {
    if (!actual.has(algorithm)) actual.set(algorithm, await digestFile(path, algorithm));
  }
  const matchOf = ({ digests }: StatedHash) => digests.find(({ algorithm, hex }) => actual.get(algorithm) === hex);
  const failed = stated.filter((hash) => !matchOf(hash));
  const [first] = failed;
  if (first) {
    const parties = [...new Set(failed.map(({ by }) => `the ${by}`))];
    const message = `${quote(filename)} does not match ${parties.join(" or ")}: ${difference(first, actual)}.`;
    return { path, sha256, trust: "mismatched", findings: [finding("hash-mismatch", "high", message)] };
  }
  const proven = stated.some((hash) => !WEAK_ALGORITHMS.has(matchOf(hash)?.algorithm ?? ""));
  return { path, sha256, trust: proven ? "verified" : "unverified", findings: [] };
}

function difference({ digests }: StatedHash, actual: ReadonlyMap<string, string>): Sentence {
  const { algorithm = "sha256", hex = "" } = digests[0] ?? {};
  const short = (digest = "") => quote(digest.length > SHOWN_DIGITS ? `${digest.slice(0, SHOWN_DIGITS)}…` : digest);
  const expected =
    digests.length === 1 ? `not ${short(hex)}` : `which is none of its ${plural(digests.length, "hash", "hashes")}`;
  return `its ${algorithm} is ${short(actual.get(algorithm))}, ${expected}`;
}
