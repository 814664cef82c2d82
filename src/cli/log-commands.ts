/** The Actions runner recognises these commands at the start of a line, after any spaces. */
const ACTIONS_COMMANDS =
  `error warning notice debug echo group endgroup stop-commands add-mask add-matcher remove-matcher
  add-path set-env set-output save-state internal-set-repo-path`.split(/\s+/);
const AT_LINE_START = new RegExp(String.raw`^([^\S\n]*):(?=:(?:${ACTIONS_COMMANDS.join("|")})(?:::| ))`, "gim");
/** The runner's older `##[…]` form works anywhere in a line, as do the commands of Azure Pipelines and TeamCity. */
const ANYWHERE = /#(?=#(?:vso|teamcity)?\[[a-z])/gi;

/**
 * A CI runner executes commands in what a step prints, and a package can name a file `::error::x`. So the first
 * character of each command is escaped, in Python's syntax or in JSON's.
 */
export function withoutLogCommands(text: string, form: "text" | "json" = "text"): string {
  const escape = form === "json" ? "\\u00" : "\\x";
  return text.replaceAll(AT_LINE_START, `$1${escape}3a`).replaceAll(ANYWHERE, `${escape}23`);
}
