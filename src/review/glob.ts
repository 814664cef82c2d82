export type Matcher = (text: string) => boolean;

/** One character of a glob, or a set of them in brackets. */
const GLOB_TOKEN = /\[[!^]?[\w.-]+\]|[^]/g;

/**
 * Globs as in .gitignore: `**` crosses folders, a glob with no slash matches at any depth, and a folder covers what is
 * in it. Both the globs and the paths are untrusted, and the usual libraries can take exponential time on such input.
 */
export function globMatcher(globs: readonly string[]): Matcher {
  const patterns = globs.filter((glob) => /[^/]/.test(glob)).map(patternOf);
  return (text) => patterns.some((pattern) => pattern.test(`${text}/`));
}

function patternOf(glob: string): RegExp {
  const name = glob.replace(/\/$/, "");
  const segments = name.includes("/") ? name.split("/").filter((part) => !["", "."].includes(part)) : ["**", name];
  let groups = 0;
  // Taking the earliest match leaves the most text for the rest of the pattern, so there is no need to backtrack.
  const earliest = (skipped: string, wanted: string) => `(?=(?<g${++groups}>${skipped}*?${wanted}))\\k<g${groups}>`;

  function segmentPattern(segment: string): string {
    const [first = "", ...pieces] = segment.split(/\*+/).map((piece) => piece.replaceAll(GLOB_TOKEN, tokenPattern));
    const last = pieces.pop();
    return `${first}${pieces.map((piece) => earliest("[^/]", piece)).join("")}${last === undefined ? "" : `[^/]*${last}`}/`;
  }

  const runs = [""];
  for (const segment of segments) runs.push(segment === "**" ? "" : `${runs.pop()}${segmentPattern(segment)}`);
  return new RegExp(`^${runs.map((run, at) => (at === 0 ? run : earliest("(?:[^/]*/)", run))).join("")}`);
}

function tokenPattern(token: string): string {
  if (token === "?") return "[^/]";
  if (token.length === 1) return token.replace(/[$()*+.[\\\]^{|}]/, "\\$&");
  // A reversed range such as `[z-a]` matches nothing, and would be a syntax error in a regular expression.
  const set = token.slice(1, -1).replaceAll(/([\w.-])-([\w.-])/g, (range, low, high) => (low <= high ? range : ""));
  return `(?!/)[${set.replace(/^!/, "^")}]`;
}
