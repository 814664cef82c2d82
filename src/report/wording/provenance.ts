import type { PackageReview, ReleaseInfo, Trust } from "../../model/review.js";
import { quote, quoteSome, type Sentence } from "../../model/text.js";
import { groupBy } from "../group.js";
import { counted } from "./figures.js";

/** From the least trusted to the most. */
const TRUST: Record<Trust, string> = {
  mismatched: "sha256 does not match",
  declared: "read in part, contents as declared",
  unverified: "no sha256 to verify",
  verified: "sha256 verified",
};

/** Which files were read, when they came out, and how far they are trusted. */
export function releasesText({ from, to }: PackageReview): Sentence | undefined {
  const releases = [from, to].flatMap((release) => (release?.filename ? [release] : []));
  if (releases.length === 0) return undefined;
  const trusts = new Set(releases.map(({ trust }) => trust));
  const indexes = [...new Set(releases.flatMap(({ index }) => index ?? []))];
  const files = releases.map((release) => releaseText(release, trusts.size > 1)).join(" → ");
  const [trust] = trusts;
  const source = indexes.length > 0 ? `, from ${quoteSome(indexes)}` : "";
  return `${files}${source}${trust && trusts.size === 1 ? `, ${TRUST[trust]}` : ""}`;
}

function releaseText({ filename, uploaded, trust }: ReleaseInfo, withTrust: boolean): Sentence {
  const date = /^\d{4}-\d\d-\d\d/.exec(uploaded ?? "")?.[0];
  const remarks = [date, withTrust && trust && TRUST[trust]].filter(Boolean).join(", ");
  return quote(filename ?? "") + (remarks && ` (${remarks})`);
}

/** The same for a whole review, naming only the packages that fall short of a verified hash. */
export function readText(packages: readonly PackageReview[]): Sentence | undefined {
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
