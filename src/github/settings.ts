import { DEFAULT_SETTINGS, type RepositorySettings, SETTINGS_PATH } from "../model/settings.js";
import { loadSettings } from "../review/settings.js";
import type { RepositoryApi } from "./api.js";
import { readContents } from "./contents.js";
import { hasCode } from "./errors.js";

/** From the default branch, so that a pull request cannot silence its own review. */
export async function readSettings(api: RepositoryApi): Promise<RepositorySettings> {
  try {
    return await loadSettings(await readContents(api, SETTINGS_PATH, undefined, "settingsBytes"));
  } catch (error) {
    if (!hasCode(error, "limit")) throw error;
    return { ...DEFAULT_SETTINGS, mistake: error.message };
  }
}
