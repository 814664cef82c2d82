/** A file of this package, by its path from the root. The source of this module and its bundle both lie two folders down. */
export function packageFile(path: string): URL {
  return new URL(`../../${path}`, import.meta.url);
}
