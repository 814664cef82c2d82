export type Matcher = (text: string) => boolean;

/** Globs as in .gitignore: `**` crosses folders, a glob with no slash matches at any depth, and a folder covers what is in it. */
export async function globMatcher(globs: readonly string[]): Promise<Matcher> {
  if (globs.length === 0) return () => false;
  const { default: picomatch } = await import("picomatch");
  const patterns = globs.flatMap((glob) => {
    const name = glob.replace(/\/$/, "");
    const anchored = name.includes("/") ? name.replace(/^\.?\//, "") : `**/${name}`;
    return anchored === "" ? [] : [anchored, `${anchored}/**`];
  });
  const matches = picomatch(patterns, { dot: true, noextglob: true, nonegate: true });
  return (text) => matches(text);
}
