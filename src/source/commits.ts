import { normalizeName } from "../python/name.js";
import type { Signer } from "./attestation.js";
import { repositoryAt } from "./links.js";
import { isObjectId, type SourceRepository } from "./repository.js";
import { tagsFor } from "./tags.js";
import { nameOf } from "./tree.js";

/** What a release says of where it comes from. */
export interface Origin {
  readonly version: string;
  /** Those that its metadata names. */
  readonly repositories: readonly string[];
  /** Of an attestation that was verified. */
  readonly signer: Signer | undefined;
}

/** A commit that a release may have been built from. */
export interface Commit {
  readonly id: string;
  readonly tag: string | undefined;
  /** What stands before the version in its tag. Undefined when an attestation names the commit. */
  readonly prefix: string | undefined;
  /** Its tag may be another package's. */
  readonly doubtful: boolean;
}

/** The repositories on GitHub that a release was published from, or names. */
export function repositoriesOf({ repositories, signer }: Origin): string[] {
  const signedIn = signer && repositoryOf(signer);
  return [...new Set(signedIn ? [signedIn, ...repositories] : repositories)];
}

/**
 * The likeliest first, and each found only when it is asked for. An attestation names the commit that its workflow
 * ran on, and the job may have built another, so the tags follow it.
 */
export async function* commitsOf(
  name: string,
  { version, signer }: Origin,
  repository: SourceRepository,
): AsyncGenerator<Commit> {
  const seen = new Set<string>();
  if (signer && isObjectId(signer.commit) && wasSignedIn(repository, signer)) {
    seen.add(signer.commit);
    yield {
      id: signer.commit,
      tag: /^refs\/tags\/(.+)/.exec(signer.ref ?? "")?.[1],
      prefix: undefined,
      doubtful: false,
    };
  }

  const names = [name, normalizeName(nameOf(repository.name))];
  const latest = await repository.latestTags();
  let candidates = tagsFor(version, latest.tags, names);
  if (!latest.complete && (candidates[0]?.doubtful ?? true)) {
    candidates = tagsFor(version, (await repository.allTags()).tags, names);
  }
  for (const { tag, prefix, doubtful } of candidates) {
    const id = await repository.commitOf(tag);
    if (id === null || seen.has(id)) continue;
    seen.add(id);
    yield { id, tag: tag.name, prefix, doubtful };
  }
}

/** Whether a tag that `commitsOf` did not find is certain not to exist. */
export async function hasListedAllTags(repository: SourceRepository): Promise<boolean> {
  return (await repository.latestTags()).complete || (await repository.allTags()).complete;
}

/** GitHub serves a fork's commits under its parent's name too, so the repository is checked here. */
function wasSignedIn({ id, name }: SourceRepository, signer: Signer): boolean {
  const signedIn = repositoryOf(signer);
  return (
    signedIn !== null && (id && signer.repositoryId ? id === signer.repositoryId : signedIn === name.toLowerCase())
  );
}

function repositoryOf({ repositoryUrl = "" }: Signer): string | null {
  const url = URL.parse(repositoryUrl);
  return url && repositoryAt(url);
}
