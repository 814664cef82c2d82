import { type FileHandle, open, rename } from "node:fs/promises";
import { dirname } from "node:path";

export const UNFINISHED_SUFFIX = ".tmp";

/** Replaces a file, for its owner alone to read. After a power cut it holds the old text or the new, and no mixture. */
export async function writeDurably(path: string, text: string): Promise<void> {
  await withOpen(path + UNFINISHED_SUFFIX, "w", async (file) => {
    await file.writeFile(text);
    await file.sync();
  });
  await rename(path + UNFINISHED_SUFFIX, path);
  // A name is part of its folder. Windows cannot open one, and journals renames by itself.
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
