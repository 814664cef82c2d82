import { RepositoryApi } from "../github/api.js";
import { createTokenClient } from "../github/client.js";
import { createFetch, type Environment, readProxySettings } from "../index/proxy.js";
import { readHostSettings } from "../service/settings.js";

/** The same API root as the server's, whatever else is set for that. */
export function apiUrlOf({ GITHUB_API_URL, GHE_HOST, GHE_PROTOCOL }: Environment): string {
  return readHostSettings({ GITHUB_API_URL, GHE_HOST, GHE_PROTOCOL }, "serve").apiUrl;
}

/** A repository, as far as `GITHUB_TOKEN` may see it. */
export function openRepository(env: Environment, place: { owner: string; repo: string }): RepositoryApi {
  const fetch = createFetch(readProxySettings(env));
  return new RepositoryApi(
    createTokenClient({ token: env.GITHUB_TOKEN?.trim(), baseUrl: apiUrlOf(env), fetch }),
    place,
  );
}
