import type { RepositoryChange, Snapshot } from "../model/repository.js";
import { type RepositorySettings, SETTINGS_PATHS } from "../model/settings.js";
import { findSettings } from "../review/settings.js";
import { warn } from "./output.js";

/** Reads the settings from the base. A user who has just edited the file is told why the edit has no effect yet. */
export async function readLocalSettings(
  base: Snapshot,
  { files, head }: RepositoryChange,
): Promise<RepositorySettings> {
  const edited = files.find(({ status, path }) => status !== "removed" && SETTINGS_PATHS.includes(path));
  if (edited) {
    const subject = edited.status === "modified" ? `your changes to ${edited.path} are` : `${edited.path} is`;
    warn(`${subject} not on the base yet, and settings are read from there`);
    const { path, mistakes } = await findSettings((each) => head.read(each));
    for (const mistake of mistakes) warn(`your copy of ${path}: ${mistake}`);
  }
  return findSettings((path) => base.read(path));
}
