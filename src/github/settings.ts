import type { RepositorySettings } from "../model/settings.js";
import { findSettings } from "../review/settings.js";
import type { RepositoryApi } from "./api.js";
import { readContents } from "./contents.js";

/** From the default branch, so that a pull request cannot silence its own review. */
export function readSettings(api: RepositoryApi): Promise<RepositorySettings> {
  return findSettings((path) => readContents(api, path, undefined, "settingsBytes"));
}
