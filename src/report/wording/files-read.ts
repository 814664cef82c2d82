import type { PackageReview, ReleaseInfo, Trust } from "../../model/review.js";
import { joinWords, quote, quoteSome, type Sentence, shorten } from "../../model/text.js";
import { groupBy } from "../../model/group.js";
import { counted, versionText } from "./figures.js";

const TAG_LENGTH = 36;
/** From the least trusted to the most. */
const TRUST: Record<Trust, string> = {
  mismatched: "sha256 does not match",
  declared: "read in part, contents as declared",
  unverified: "no sha256 to verify",
  verified: "sha256 verified",
};

/** Which files were read, when they came out, and how far they are trusted. */
export function packageFilesReadText({ from, to, outcome, withheld }: PackageReview): Sentence | undefined {
  const releases = [from, to].flatMap((release) => (release?.filename ? [release] : []));
  if (releases.length === 0 || outcome === "failed") return undefined;
  const [tag, otherTag] = new Set(releases.map(tagOf));
  const trusts = new Set(releases.map(({ trust }) => trust));
  const [trust] = trusts.size === 1 ? trusts : [];
  const indexes = [...new Set(releases.flatMap(({ index }) => index ?? []))];

  const alike = tag && otherTag === undefined;
  const names = releases.map((release) => {
    return (alike ? versionText(release.version) : quote(release.filename ?? "")) + remarksOn(release, !trust);
  });
  const wheels = alike ? `the ${quote(shorten(tag, TAG_LENGTH))} ${releases.length > 1 ? "wheels" : "wheel"} of ` : "";
  const source = indexes.length > 0 && !withheld ? `, from ${quoteSome(indexes)}` : "";
  return `Read: ${wheels}${joinWords(names)}${source}${trust ? `, ${TRUST[trust]}` : ""}.`;
}

/** A wheel's tags, which distinguish it from the other wheels of its release. It is "" for an sdist. */
function tagOf({ filename }: ReleaseInfo): string {
  return filename?.endsWith(".whl") ? filename.slice(0, -".whl".length).split("-").slice(2).join("-") : "";
}

function remarksOn({ uploaded, trust }: ReleaseInfo, withTrust: boolean): string {
  const date = /^\d{4}-\d\d-\d\d/.exec(uploaded ?? "")?.[0];
  const remarks = [date, withTrust && trust && TRUST[trust]].filter(Boolean).join(", ");
  return remarks && ` (${remarks})`;
}

/** Which files a whole review read. Of several packages, it names only those without a verified hash. */
export function reviewFilesReadText(packages: readonly PackageReview[]): Sentence | undefined {
  if (packages[0] && packages.length === 1) return packageFilesReadText(packages[0]);
  const read = packages.filter(({ outcome }) => outcome === "compared" || outcome === "added");
  const byTrust = groupBy(read, ({ from, to }) => {
    return Object.entries(TRUST).find(([trust]) => trust === from?.trust || trust === to?.trust)?.[1];
  });
  const parts = [...byTrust].map(([trust, group]) => {
    const names = group.map(({ name }) => name);
    const unnamed = trust === TRUST.verified || byTrust.size === 1;
    const subject = unnamed ? filesText(group) : quoteSome(names);
    return trust ? `${subject}, ${trust}` : subject;
  });
  return parts.length > 0 ? `Read: ${parts.join("; ")}.` : undefined;
}

function filesText(packages: readonly PackageReview[]): Sentence {
  const filenames = packages.flatMap(({ from, to }) => [from?.filename ?? [], to?.filename ?? []].flat());
  const wheels = filenames.filter((filename) => filename.endsWith(".whl")).length;
  const sdists = filenames.length - wheels;
  return [wheels && counted(wheels, "wheel"), sdists && counted(sdists, "sdist")].filter(Boolean).join(" and ");
}
