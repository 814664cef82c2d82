import { normalizeName } from "../python/name.js";
import type { Signer } from "./attestation.js";
import { repositoryAt } from "./links.js";
import { isObjectId, type SourceRepository } from "./repository.js";
import { tagsFor } from "./tags.js";
import { nameOf } from "./tree.js";

/** What a release says about where its source is. */
export interface ReleaseOrigin {
  readonly version: string;
  /** The repositories that the release's metadata names. */
  readonly repositories: readonly string[];
  /** The signer of a verified attestation, if there is one. */
  readonly signer: Signer | undefined;
}

/** A commit that a release may have been built from. */
export interface Commit {
  readonly id: string;
  readonly tag: string | undefined;
  /** The text before the version in the tag. Undefined when an attestation names the commit. */
  readonly prefix: string | undefined;
  /** The tag may belong to another package or release. */
  readonly doubtful: boolean;
}

/** The GitHub repositories that a release was published from, or that its metadata names. */
export function repositoriesOf({ repositories, signer }: ReleaseOrigin): string[] {
  const signerRepository = signer && repositoryOf(signer);
  return [...new Set(signerRepository ? [signerRepository, ...repositories] : repositories)];
}

/**
 * Yields candidate commits lazily, the likeliest first. An attestation names the commit that its workflow ran on, but
 * the job may have built another, so tagged commits are yielded after it.
 */
export async function* commitsOf(
  name: string,
  { version, signer }: ReleaseOrigin,
  repository: SourceRepository,
): AsyncGenerator<Commit> {
  const seen = new Set<string>();
  if (signer && isObjectId(signer.commit) && isSignersRepository(repository, signer)) {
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

/** Whether the list of tags is complete, so that a tag that was not found is certain not to exist. */
export async function hasListedAllTags(repository: SourceRepository): Promise<boolean> {
  return (await repository.latestTags()).complete || (await repository.allTags()).complete;
}

/** GitHub serves a fork's commits under its parent's name too, so the repository is checked here. */
function isSignersRepository({ id, name }: SourceRepository, signer: Signer): boolean {
  const signerRepository = repositoryOf(signer);
  return (
    signerRepository !== null &&
    (id && signer.repositoryId ? id === signer.repositoryId : signerRepository === name.toLowerCase())
  );
}

function repositoryOf({ repositoryUrl = "" }: Signer): string | null {
  const url = URL.parse(repositoryUrl);
  return url && repositoryAt(url);
}
