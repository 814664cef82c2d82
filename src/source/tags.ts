import { normalizeName } from "../python/name.js";
import { parseVersion, versionKey } from "../python/version.js";

/** A tag read as a version: `release-1.2` is the prefix `release` and the version `1.2`. */
interface ParsedTag {
  /** The prefix is normalised, and excludes a `v` before the number. */
  readonly prefix: string;
  readonly version: string;
}

export interface Candidate<Tag> {
  readonly tag: Tag;
  readonly prefix: string;
  /** The tag may belong to another package or release, so only a match with the wheel can confirm it. */
  readonly doubtful: boolean;
}

const GENERIC_PREFIXES = new Set(["", "r", "rel", "release", "releases", "ver", "version", "tag", "tags"]);
const LONGEST_TAG = 200;

/**
 * The tags that may stand for a version, the likeliest first. `names` are the prefixes that mean this package:
 * its own name, then its repository's, in their normal form.
 */
export function tagsFor<Tag extends { readonly name: string }>(
  version: string,
  tags: readonly Tag[],
  [own = "", ...others]: readonly string[],
): Candidate<Tag>[] {
  const publicVersion = version.replace(/\+.*/, "");
  const wanted = versionKey(publicVersion);
  // A post-release often repackages its base release, and has no tag of its own.
  const base = versionKey(publicVersion.replace(/\.?post\d+$/, ""));
  const rankOf = (prefix: string) =>
    prefix === own || prefix.endsWith(`-${own}`) ? 0 : GENERIC_PREFIXES.has(prefix) || others.includes(prefix) ? 1 : 2;

  const ranked = tags.flatMap((tag) => {
    const parsed = possibleParses(tag.name).find((each) => [wanted, base].includes(versionKey(each.version)));
    if (!parsed) return [];
    const rank = rankOf(parsed.prefix) + (versionKey(parsed.version) === wanted ? 0 : 3);
    return { tag, prefix: parsed.prefix, rank, isRespelled: parsed.version !== publicVersion };
  });
  return ranked
    .sort((a, b) => a.rank - b.rank || Number(a.isRespelled) - Number(b.isRespelled))
    .map(({ tag, prefix, rank }) => ({ tag, prefix, doubtful: rank >= 2 }));
}

/**
 * The version in a tag that has one of `prefixes`. When that is null, a generic prefix such as `release` is accepted.
 */
export function versionOfTag(tag: string, prefixes: readonly string[] | null): string | undefined {
  return possibleParses(tag).find(({ prefix }) => (prefixes ? prefixes.includes(prefix) : GENERIC_PREFIXES.has(prefix)))
    ?.version;
}

/** A name may contain digits, as in `boto3-1.2`, so every number that does not follow another may start the version. */
function possibleParses(tag: string): ParsedTag[] {
  if (tag.length > LONGEST_TAG) return [];
  return Array.from(tag.matchAll(/(?<!\d[._]?)\d/g)).flatMap(({ index }) => {
    const lead = tag.slice(0, index).replace(/(?<![a-z])v$/i, "");
    const prefix = normalizeName(
      lead
        .replaceAll(/[^a-z\d]+/gi, " ")
        .trim()
        .replaceAll(" ", "-"),
    );
    const rest = tag.slice(index).replace(/[-_.](final|release|stable)$/i, "");
    // `2_0_1` and `2-0-1` are 2.0.1, but `2.0-1` is a post-release.
    const version = rest.includes(".") ? rest : rest.replaceAll(/(?<=\d)[-_](?=\d)/g, ".");
    return parseVersion(version) ? { prefix, version } : [];
  });
}
