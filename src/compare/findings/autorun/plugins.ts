import type { Distribution, Member } from "../../../model/distribution.js";
import { finding } from "../../../model/finding.js";
import { quoteSome } from "../../../model/text.js";
import { parseEntryPoints } from "../../../python/entry-points.js";
import { excerpt, groupsOf } from "../grouping.js";
import { type Rule, withoutKnown } from "../scan.js";
import { textOf } from "../text/reading.js";

/** The entry-point groups whose plugins load automatically once installed, each with the tool that loads them. */
const HOSTS = new Map([
  ["pytest11", "pytest"],
  ["distutils.commands", "setuptools"],
  ["distutils.setup_keywords", "setuptools"],
  ["egg_info.writers", "setuptools"],
  ["setuptools.file_finders", "setuptools"],
  ["setuptools.finalize_distribution_options", "setuptools"],
]);

export const plugins: Rule = (scan) => {
  const current = pluginsOf(scan.new);
  if (current.length === 0) return [];
  const moves = new Map<string, string>();
  for (const [now, old] of scan.changed) if (old) moves.set(moduleOf(now.installPath), moduleOf(old.installPath));
  const asInOld = current.map((each) => ({ ...each, key: `${each.group} ${moves.get(each.module) ?? each.module}` }));
  const added = withoutKnown(asInOld, scan.old ? pluginsOf(scan.old) : []);

  return groupsOf(added, ({ host }) => host).map((entries) => {
    const [{ host, group, name, target, path }] = entries;
    // Whoever adds `pytest-x` expects a pytest plugin.
    const isExpected = !scan.old && scan.new.name.split("-").includes(host);
    const modules = quoteSome([...new Set(entries.map(({ module }) => module))]);
    const message = `Registers ${modules} as a ${host} plugin, which ${host} loads unasked.`;
    const evidence = excerpt(`[${group}] ${name} = ${target}`);
    return finding("auto-plugin", isExpected ? "info" : "medium", message, { path, evidence });
  });
};

/** A plugin is identified by its group and the module that gets imported. The entry point's name is only a label. */
function pluginsOf({ members }: Distribution) {
  const entries = members
    .filter(listsEntryPoints)
    .flatMap((member) => parseEntryPoints(textOf(member) ?? "").map((entry) => ({ ...entry, path: member.path })));
  return entries.flatMap((entry) => {
    const host = HOSTS.get(entry.group);
    const [module = ""] = entry.target.trim().split(/[\s:[]/, 1);
    return host ? [{ ...entry, host, module, key: `${entry.group} ${module}` }] : [];
  });
}

/** Tools read every metadata folder in site-packages, and a wheel can put a second one there. */
function listsEntryPoints({ destination, installPath }: Member): boolean {
  if (destination === "metadata") return installPath === "entry_points.txt";
  return destination === "site-packages" && /^[^/]+\.(dist|egg)-info\/entry_points\.txt$/i.test(installPath);
}

function moduleOf(installPath: string): string {
  return installPath.replace(/(\/__init__)?\.py$/, "").replaceAll("/", ".");
}
