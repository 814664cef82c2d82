/** The Actions runner takes these at the start of a line, after any spaces. */
const ACTIONS_COMMANDS =
  `error warning notice debug echo group endgroup stop-commands add-mask add-matcher remove-matcher
  add-path set-env set-output save-state internal-set-repo-path`.split(/\s+/);
const AT_LINE_START = new RegExp(String.raw`^([^\S\n]*):(?=:(?:${ACTIONS_COMMANDS.join("|")})(?:::| ))`, "gim");
/** It takes its older form anywhere in a line, as Azure Pipelines and TeamCity take theirs. */
const ANYWHERE = /#(?=#(?:vso|teamcity)?\[[a-z])/gi;

/**
 * A CI runner obeys commands in what a step prints, and a package can name a file `::error::x`. So the first
 * character of each is written as an escape, in Python's form or in JSON's.
 */
export function withoutLogCommands(text: string, form: "text" | "json" = "text"): string {
  const escape = form === "json" ? "\\u00" : "\\x";
  return text.replaceAll(AT_LINE_START, `$1${escape}3a`).replaceAll(ANYWHERE, `${escape}23`);
}
