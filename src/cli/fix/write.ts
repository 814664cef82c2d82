// Writes a fixed file into the working tree atomically.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { codeOf, messageOf } from "../../model/errors.js";
import type { FixedFile } from "./plan.js";

/** Why a file may not be written, as a clause. `root` is a real path. */
export function obstacleTo(root: string, path: string): string | undefined {
  const file = join(root, path);
  try {
    if (fs.realpathSync(file) !== file) return "the file is reached through a link";
    // The mode is checked directly, since neither a rename nor the superuser is stopped by a read-only file.
    return fs.statSync(file).mode & 0o222 ? undefined : "the file is read-only";
  } catch (error) {
    return failure(error);
  }
}

/** Returns why the file could not be written, or undefined on success. */
export function writeFixedFile(root: string, { path, before, after }: FixedFile): string | undefined {
  const file = join(root, path);
  const obstacle = obstacleTo(root, path);
  if (obstacle) return obstacle;
  const temporary = join(dirname(file), `.wheelwatch-${randomUUID()}`);
  try {
    if (!fs.readFileSync(file).equals(before)) return "the file changed while it was reviewed";
    const { mode, uid, gid } = fs.statSync(file);
    fs.writeFileSync(temporary, after, { flag: "wx", mode: 0o600, flush: true });
    // In a container the superuser often edits another user's checkout.
    if (process.getuid?.() === 0) fs.chownSync(temporary, uid, gid);
    fs.chmodSync(temporary, mode);
    fs.renameSync(temporary, file);
    return undefined;
  } catch (error) {
    if (fs.existsSync(temporary)) fs.rmSync(temporary);
    return failure(error);
  }
}

function failure(error: unknown): string {
  return `the file could not be written (${codeOf(error) ?? messageOf(error)})`;
}
