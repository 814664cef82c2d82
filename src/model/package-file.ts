/**
 * Locates one of Wheelwatch's own files by its path from the package root. This module is two folders below the root,
 * both as source and when bundled.
 */
export function packageFile(path: string): URL {
  return new URL(`../../${path}`, import.meta.url);
}
