import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pairUp } from "../../src/compare/files/pairing.js";
import { openDistribution } from "../../src/wheel/open.js";
import { buildWheel } from "./archives.js";
import { scratchFolder } from "./sandbox.js";

export type Built = { filename: string; bytes: Uint8Array };
/** A built archive, or the files of a wheel of `demo`. */
type Side = Built | Record<string, string | Uint8Array>;

export function save({ filename, bytes }: Built): string {
  const path = join(scratchFolder(), filename);
  writeFileSync(path, bytes);
  return path;
}

export function open(archive: Built) {
  return openDistribution({ path: save(archive), filename: archive.filename });
}

export async function updateOf(old: Side | null, next: Side) {
  const build = (side: Side, version: string) =>
    "filename" in side && "bytes" in side ? (side as Built) : buildWheel({ version, files: side });
  return pairUp(old && (await open(build(old, "1.0"))), await open(build(next, "2.0")));
}
