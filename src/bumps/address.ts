import type { LockedFile, OtherChange } from "../model/bumps.js";
import { limit, limitError } from "../model/limits.js";
import type { DirectReference } from "./dependency.js";

const SECRET_PARAMETER = /token|secret|sig|key|pass|pwd|auth|cred|jwt|code|^x-(?:amz|goog)-/i;

/** Removes the user, the password and secret-looking parameters from a URL, or from every URL in a line. */
export function withoutCredentials(text: string): string {
  if (!/[@?]/.test(text)) return text;
  return text.replaceAll(/\S+/g, (word) => withoutSecretParameters(word.split("://").map(withoutUser).join("://")));
}

function withoutUser(part: string, position: number): string {
  // Without a scheme, only `user:password@host` counts as credentials. `name@url` and `git@host:path` do not.
  if (position === 0) return part.replace(/^[^:@/]*:[^@/]*@/, "");
  const [authority = ""] = part.split("/", 1);
  if (authority.includes("@")) {
    const end = authority.lastIndexOf("@");
    return authority.slice(0, end) === "git" ? part : part.slice(end + 1);
  }
  // The text after the colon is not a port, so it must be a password that contains a slash.
  return /^[^:[]*:(?!\d+$)/.test(authority) && !authority.includes("${") ? part.slice(part.indexOf("@") + 1) : part;
}

function withoutSecretParameters(url: string): string {
  const [, start = url, query, fragment = ""] = /^([^?#]*)\?([^#]*)(.*)$/s.exec(url) ?? [];
  const kept = query?.split("&").filter((parameter) => !SECRET_PARAMETER.test(parameter.split("=", 1).join("")));
  return start + (kept?.length ? `?${kept.join("&")}` : "") + fragment;
}

/** The last segment of a URL or path. */
export function filenameIn(address: string): string {
  const [path = ""] = address.split(/[?#]/, 1);
  const segment = path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

/** Returns "https://host:port" in lower case, or null for a local path. */
export function originOf(address: string): string | null {
  return /^[a-z][a-z\d+.-]*:\/\/[^/?#]+/i.exec(address)?.[0].toLowerCase() ?? null;
}

const VERSION_CONTROL = /^(?:git|hg|svn|bzr)[+:]|^git@/i;

function kindOf(address: string): OtherChange["why"] {
  if (VERSION_CONTROL.test(address)) return "git";
  return originOf(address) === null || /^file:/i.test(address) ? "path" : "url";
}

export function directReference(
  name: string | null,
  address: string,
  files: readonly LockedFile[] = [],
): DirectReference {
  if (address.length > limit("requirementBytes")) throw limitError("requirementBytes", "an address");
  return { kind: "direct", name, why: kindOf(address), address: withoutCredentials(address), files };
}

interface Checkout {
  readonly system?: string | undefined;
  readonly url: string;
  readonly revision?: string | undefined;
  readonly subdirectory?: string | undefined;
}

/** Writes a version control URL in pip's syntax, so that every file format gives the same address for it. */
export function vcsAddress({ system = "git", url, revision, subdirectory }: Checkout): string {
  const repository = url.startsWith(`${system}+`) ? url : `${system}+${url}`;
  return repository + (revision ? `@${revision}` : "") + (subdirectory ? `#subdirectory=${subdirectory}` : "");
}

/** Whether a path is the folder of the file that names it, as in `-e .`. */
export function isOwnFolder(address: string): boolean {
  return /^(?:file:\/{0,3})?(?:\.|\$\{PROJECT_ROOT\})\/?(?:#|$)/.test(address);
}

const GITHUB_REPOSITORY = /^(?:git\+)?(?:[a-z]+:\/\/)?(?:git@)?(?:www\.)?github\.com[/:]([\w-]+\/[\w.-]+)(.*)$/is;
const GITHUB_REVISION =
  /^(?:\/?@(.+)|\/archive\/(?:refs\/(?:heads|tags)\/)?(.+)\.(?:zip|tar\.gz)|\/(?:tar|zip)ball\/(.+))$/;

function githubRevision(address: string): { repository: string; revision: string } | null {
  const [, repository, rest = ""] = GITHUB_REPOSITORY.exec(address.split(/[?#]/, 1).join("")) ?? [];
  const revision = GITHUB_REVISION.exec(rest)?.slice(1).find(Boolean);
  // The link is built from untrusted text, which must not be able to lead it to another page with `..`.
  if (!repository || !revision || !/^[\w.+/-]+$/.test(revision) || /\.\.|\/\./.test(`${repository}/${revision}`))
    return null;
  return { repository: repository.replace(/\.git$/, ""), revision };
}

/** The URL of GitHub's comparison page, when both addresses are revisions of the same GitHub repository. */
export function compareUrl(from: string, to: string): string | undefined {
  const [old, next] = [githubRevision(from), githubRevision(to)];
  if (!old || !next || old.revision === next.revision) return undefined;
  if (old.repository.toLowerCase() !== next.repository.toLowerCase()) return undefined;
  return `https://github.com/${next.repository}/compare/${old.revision}...${next.revision}`;
}
