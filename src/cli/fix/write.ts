// Writes a mended file into the working tree, whole or not at all.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { codeOf, messageOf } from "../../model/errors.js";
import type { MendedFile } from "./mend.js";

/** Why a file may not be written, as a clause. `root` is a real path. */
export function obstacleTo(root: string, path: string): string | undefined {
  const file = join(root, path);
  try {
    if (fs.realpathSync(file) !== file) return "the file is reached through a link";
    // Renaming would replace a read-only file too, and the owner's wish would be lost on the superuser.
    return fs.statSync(file).mode & 0o222 ? undefined : "the file is read-only";
  } catch (error) {
    return failure(error);
  }
}

/** Says why the file is left as it was, if it is. */
export function writeMended(root: string, { path, before, after }: MendedFile): string | undefined {
  const file = join(root, path);
  const obstacle = obstacleTo(root, path);
  if (obstacle) return obstacle;
  const draft = join(dirname(file), `.wheelwatch-${randomUUID()}`);
  try {
    if (!fs.readFileSync(file).equals(before)) return "the file changed while it was reviewed";
    const { mode, uid, gid } = fs.statSync(file);
    fs.writeFileSync(draft, after, { flag: "wx", mode: 0o600, flush: true });
    // In a container the superuser often edits another user's checkout.
    if (process.getuid?.() === 0) fs.chownSync(draft, uid, gid);
    fs.chmodSync(draft, mode);
    fs.renameSync(draft, file);
    return undefined;
  } catch (error) {
    if (fs.existsSync(draft)) fs.rmSync(draft);
    return failure(error);
  }
}

function failure(error: unknown): string {
  return `the file could not be written (${codeOf(error) ?? messageOf(error)})`;
}
