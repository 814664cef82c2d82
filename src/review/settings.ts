import { WheelwatchError } from "../model/errors.js";
import type { NotChecked } from "../model/finding.js";
import { limit, pastLimit } from "../model/limits.js";
import {
  DEFAULT_SETTINGS,
  type RepositorySettings,
  SETTINGS_PATH,
  SETTINGS_PATHS,
  unreadableSettings,
} from "../model/settings.js";
import { quote } from "../model/text.js";

const TOO_LARGE = `it is ${pastLimit("settingsBytes")}`;

/** Reads the settings file under either of its names. `read` gives null for a missing file. */
export async function findSettings(read: (path: string) => Promise<Uint8Array | null>): Promise<RepositorySettings> {
  for (const path of SETTINGS_PATHS) {
    try {
      const bytes = await read(path);
      if (bytes !== null) return await loadSettings(bytes, path);
    } catch (error) {
      if (!(error instanceof WheelwatchError) || error.code !== "limit") throw error;
      return unreadableSettings(path, TOO_LARGE);
    }
  }
  return DEFAULT_SETTINGS;
}

/** An invalid entry is dropped, and the others still apply. `now` decides which entries have expired. */
export async function loadSettings(
  bytes: Uint8Array | null,
  path = SETTINGS_PATH,
  now = Date.now(),
): Promise<RepositorySettings> {
  if (bytes === null) return DEFAULT_SETTINGS;
  if (bytes.length > limit("settingsBytes")) return unreadableSettings(path, TOO_LARGE);
  // Most repositories have no such file, and so never load the YAML and schema libraries.
  const { parseSettings } = await import("./policy/settings-file.js");
  return parseSettings(bytes, path, now);
}

export function mistakesIn({ path, mistakes }: RepositorySettings): NotChecked[] {
  return mistakes.map((why) => ({ what: quote(path), why }));
}
