import { posix } from "node:path";
import type { PackageSource } from "../../model/bumps.js";
import { directReference, isOwnFolder, originOf, withoutCredentials } from "../address.js";
import type { Dependency, Format } from "../dependency.js";
import {
  atLine,
  badFile,
  firstTextAt,
  packageName,
  requiredTextAt,
  type Table,
  tableAt,
  tablesAt,
  textAt,
  textsAt,
} from "../documents/fields.js";
import { lineAt } from "../documents/lines.js";
import { parseYaml } from "../documents/yaml.js";
import { sourceAt } from "../package-source.js";
import { checkLockVersion, hashesOf, lockedFile, pinned } from "./lock-entries.js";

/** Only the PyPI packages are read, since conda packages are not wheels. Each entry is one file. */
export const pixiLock: Format = {
  kind: "lock",
  matches: (path) => posix.basename(path) === "pixi.lock",
  async parse(text) {
    const { root, linesAt } = await parseYaml(text);
    checkLockVersion(text, root, "version", [4, 5, 6, 7]);
    if (!("packages" in root)) throw badFile("it ends before its `packages` list", lineAt(text, text.trimEnd().length));
    const indexes = indexesByOrigin(tableAt(root, "environments"));
    const lines = linesAt("packages");
    const dependencies = tablesAt(root, "packages").flatMap((fields, position) => {
      const line = lines[position];
      const dependency = atLine(line, () => dependencyOf(fields, indexes));
      return dependency === null ? [] : [{ ...dependency, line }];
    });
    return { dependencies };
  },
};

function indexesByOrigin(environments: Table): Map<string | null, PackageSource> {
  const urls = Object.keys(environments).flatMap((name) => textsAt(tableAt(environments, name), "indexes"));
  return new Map(urls.map((url) => [originOf(withoutCredentials(url)), sourceAt(url)]));
}

function dependencyOf(fields: Table, indexes: ReadonlyMap<string | null, PackageSource>): Dependency | null {
  const address = fields.kind === "pypi" ? firstTextAt(fields, "url", "path") : textAt(fields, "pypi");
  if (address === undefined || isOwnFolder(address)) return null;
  const name = packageName(requiredTextAt(fields, "name"));
  const file = { ...lockedFile({ url: address }), hashes: hashesOf(textAt(fields, "sha256")) };
  if (!/^https?:/.test(address)) return directReference(name, address.replace(/^direct\+/, ""), [file]);
  const index = textAt(fields, "index");
  const source = index ? sourceAt(index) : indexes.get(originOf(file.url ?? ""));
  return { ...pinned(name, requiredTextAt(fields, "version"), [file]), source };
}
