import { limit, pastLimit } from "../model/limits.js";
import { DEFAULT_SETTINGS, type RepositorySettings } from "../model/settings.js";

/** Reads a repository's settings file. Any mistake in it gives the defaults, with the mistake named. */
export async function loadSettings(bytes: Uint8Array | null): Promise<RepositorySettings> {
  if (bytes === null) return DEFAULT_SETTINGS;
  if (bytes.length > limit("settingsBytes"))
    return { ...DEFAULT_SETTINGS, mistake: `it is ${pastLimit("settingsBytes")}` };
  // Most repositories have no such file, and so never load the YAML and schema libraries.
  const { parseSettings } = await import("./settings-file.js");
  return parseSettings(bytes);
}
