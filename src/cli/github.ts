import { parseReference, type Reference, referenceIn } from "../github/reference.js";
import { WheelwatchError } from "../model/errors.js";
import { quote } from "../model/text.js";
import { findRemote } from "./git/remote.js";
import { warn } from "./output.js";
import { readApiUrl } from "../config/addresses.js";
import { RepositoryApi } from "../github/api.js";
import { createTokenClient } from "../github/client.js";
import { createFetch, type Environment, readProxySettings } from "../index/proxy.js";

const REMEDY = "Write OWNER/REPO#NUMBER, or its URL.";

/** The pull request that `pr` was given. A bare number belongs to the repository of the checkout that we run in. */
export async function findReference(text: string): Promise<Reference> {
  const number = /^#?(\d+)$/.exec(text)?.[1];
  if (number === undefined) return parseReference(text);
  const remote = await findRemote().catch((error: unknown) => {
    if (!(error instanceof WheelwatchError)) throw error;
    throw new WheelwatchError("usage", `the repository of #${number} is not known: ${error.message}`, {
      remedy: REMEDY,
    });
  });
  const reference = referenceIn(remote.url, number);
  if (!reference) {
    throw new WheelwatchError("usage", `the remote ${quote(remote.name)} is no GitHub repository`, { remedy: REMEDY });
  }
  if (remote.isOneOfMany)
    warn(`reading ${reference.owner}/${reference.repo}#${number}, from the remote ${quote(remote.name)}`);
  return reference;
}

/** Opens a repository's API with the access that `GITHUB_TOKEN` gives. */
export function openRepository(env: Environment, place: { owner: string; repo: string }): RepositoryApi {
  const fetch = createFetch(readProxySettings(env));
  return new RepositoryApi(
    createTokenClient({ token: env.GITHUB_TOKEN?.trim(), baseUrl: readApiUrl(env), fetch }),
    place,
  );
}
