import { type FileHandle, open, rename } from "node:fs/promises";
import { dirname } from "node:path";

export const UNFINISHED_SUFFIX = ".tmp";

/** Replaces a file atomically, readable only by its owner. After a power cut it has either the old or the new text. */
export async function writeDurably(path: string, text: string): Promise<void> {
  await withOpen(path + UNFINISHED_SUFFIX, "w", async (file) => {
    await file.writeFile(text);
    await file.sync();
  });
  await rename(path + UNFINISHED_SUFFIX, path);
  // The rename is durable only once the folder is synced. Windows cannot open a folder, but journals renames itself.
  if (process.platform !== "win32") await withOpen(dirname(path), "r", (folder) => folder.sync());
}

async function withOpen(path: string, flags: string, use: (handle: FileHandle) => Promise<void>): Promise<void> {
  const handle = await open(path, flags, 0o600);
  try {
    await use(handle);
  } finally {
    await handle.close();
  }
}
