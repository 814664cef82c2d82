import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { groupBy } from "../../src/model/group.ts";
import { parseFilename } from "../../src/python/filename.ts";
import { compareVersionTexts } from "../../src/python/version.ts";

/** The real wheels in a folder. Parts that need some ask here, and learn which are missing. */
export function openWheels(folder) {
  const all = (folder ? readdirSync(folder) : [])
    .map((filename) => ({ ...parseFilename(filename), path: resolve(folder, filename) }))
    .filter(({ kind }) => kind === "wheel")
    .sort((a, b) => compareVersionTexts(a.version, b.version));

  function pathOf(name, version) {
    const wheel = all.find((each) => each.name === name && each.version === version);
    if (!wheel) throw new Error(`this part needs a wheel of ${name} ${version} in the folder that --wheels names`);
    return wheel.path;
  }

  /** Each project's releases, oldest first. */
  const projects = () => [...groupBy(all, ({ name }) => name)].sort(([a], [b]) => a.localeCompare(b));

  /** The last two releases of the first projects by name. */
  function updates(count) {
    const updated = projects().filter(([, releases]) => releases.length > 1);
    if (updated.length < count) throw new Error(`this part needs two wheels each of ${count} projects in --wheels`);
    return updated.slice(0, count).map(([name, releases]) => ({ name, old: releases.at(-2), new: releases.at(-1) }));
  }

  return { pathOf, projects, updates };
}
