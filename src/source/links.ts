import { normalizeName } from "../python/name.js";
import { type MetadataFields, parseMetadata } from "../python/metadata.js";

/** Where a release's METADATA says that its source and its changelog are. */
export interface Links {
  /** GitHub repositories as `owner/name`, the likeliest first. */
  readonly repositories: readonly string[];
  readonly changelog?: string;
}

interface Link {
  /** In lower case, and without punctuation or spaces, as PEP 753 compares labels. */
  readonly label: string;
  readonly url: URL;
}

const SOURCE_LABEL = /^(source|repo|code|github|git$|vcs)/;
/** The most reliable labels come first. */
const CHANGELOG_LABELS = [/^(change|whatsnew|history)/, /releasenotes|changelog|^news$/, /^release(s|history)$/];
/** On github.com, these first path segments are GitHub's own pages and not repository owners. */
const RESERVED = new Set(["sponsors", "orgs", "users", "apps", "marketplace", "topics", "advisories"]);
const LONGEST_URL = 500;

export function linksOf(metadata: string): Links {
  const fields = parseMetadata(metadata);
  const links = statedLinks(fields);
  const rankOf = ({ label }: Link) => (SOURCE_LABEL.test(label) ? 0 : label.startsWith("home") ? 1 : 2);
  const stated = links.toSorted((a, b) => rankOf(a) - rankOf(b)).flatMap(({ url }) => repositoryAt(url) ?? []);
  const repositories = stated.length > 0 ? stated : sameNameRepositories(metadata, fields.get("name")?.[0] ?? "");
  const [changelog] = CHANGELOG_LABELS.flatMap((pattern) => links.filter(({ label }) => pattern.test(label)));
  return { repositories: [...new Set(repositories)], ...(changelog && { changelog: changelog.url.href }) };
}

/** `owner/name` in lower case, for any page of a repository on github.com or of its site on github.io. */
export function repositoryAt({ hostname, pathname }: URL): string | null {
  const parts = pathname.toLowerCase().split("/").slice(1);
  const siteOwner = /^([^.]+)\.github\.io$/.exec(hostname)?.[1];
  if (!siteOwner && !/^(www\.)?github\.com$/.test(hostname)) return null;
  const [owner = "", name = ""] = siteOwner ? [siteOwner, ...parts] : parts;
  const repository = `${owner}/${name.replace(/\.git$/, "")}`;
  return isRepositoryName(repository) && !RESERVED.has(owner) ? repository : null;
}

/** The name becomes part of a request's path, so it must not contain anything, such as `..`, that changes the path. */
export function isRepositoryName(text: string): boolean {
  return /^[\w-]{1,100}\/(?!\.+$)[\w.-]{1,100}$/.test(text);
}

function statedLinks(fields: MetadataFields): Link[] {
  const entries = [
    ...(fields.get("project-url") ?? []),
    ...["home-page", "download-url"].flatMap((field) => (fields.get(field) ?? []).map((url) => `${field},${url}`)),
  ];
  return entries.flatMap((entry) => {
    const comma = entry.indexOf(",");
    const url = URL.parse(entry.slice(comma + 1).replace(/^\s*git\+/, ""));
    if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) return [];
    const label = entry.slice(0, comma).toLowerCase();
    return url.href.length > LONGEST_URL ? [] : { label: label.replaceAll(/[^a-z]/g, ""), url };
  });
}

/** A description links to many projects, so only a repository with the package's own name is taken from it. */
function sameNameRepositories(metadata: string, name: string): string[] {
  return Array.from(metadata.matchAll(/https:\/\/github\.com\/[\w-]+\/[\w.-]*\w/g))
    .flatMap(([address]) => repositoryAt(new URL(address)) ?? [])
    .filter((repository) => normalizeName(repository.slice(repository.indexOf("/") + 1)) === normalizeName(name));
}
