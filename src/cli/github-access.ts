import { readApiUrl } from "../config/addresses.js";
import { RepositoryApi } from "../github/api.js";
import { createTokenClient } from "../github/client.js";
import { createFetch, type Environment, readProxySettings } from "../index/proxy.js";

/** A repository, as far as `GITHUB_TOKEN` may see it. */
export function openRepository(env: Environment, place: { owner: string; repo: string }): RepositoryApi {
  const fetch = createFetch(readProxySettings(env));
  return new RepositoryApi(
    createTokenClient({ token: env.GITHUB_TOKEN?.trim(), baseUrl: readApiUrl(env), fetch }),
    place,
  );
}
