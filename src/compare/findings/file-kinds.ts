import type { Member } from "../../model/distribution.js";

/** The kind of a file, judged by its name, its install location and its shebang line. */
export type FileKind = "python" | "startup" | "script" | "javascript" | "other";

const SCRIPT_SUFFIXES = new Set("sh bash zsh ksh fish csh command bat cmd ps1 psm1 vbs pl rb".split(" "));
const JAVASCRIPT_SUFFIXES = new Set(["js", "mjs", "cjs"]);

export function baseName(member: Member): string {
  return member.installPath.slice(member.installPath.lastIndexOf("/") + 1);
}

/** In lower case, without the dot; "" when the name has none. */
export function suffixOf(member: Member): string {
  const name = baseName(member);
  const dot = name.lastIndexOf(".");
  return dot === -1 ? "" : name.slice(dot + 1).toLowerCase();
}

/**
 * The member's name, if it is installed directly in a folder that `site` reads. On Windows, that includes the data
 * root.
 */
function siteName({ destination, installPath }: Member): string | null {
  const inSiteFolder = destination === "site-packages" || destination === "data";
  return inSiteFolder && !installPath.includes("/") ? installPath : null;
}

export function kindOf(member: Member): FileKind {
  const suffix = suffixOf(member);
  if (suffix === "py" || suffix === "pyw") return "python";
  if ((suffix === "pth" || suffix === "start") && siteName(member) !== null) return "startup";
  if (SCRIPT_SUFFIXES.has(suffix)) return "script";
  const isScriptLike = suffix === "" || member.destination === "scripts" || JAVASCRIPT_SUFFIXES.has(suffix);
  const interpreter = isScriptLike ? shebangOf(member) : null;
  if (interpreter !== null) return interpreter.includes("python") ? "python" : "script";
  return JAVASCRIPT_SUFFIXES.has(suffix) ? "javascript" : "other";
}

function shebangOf(member: Member): string | null {
  const start = Buffer.from(member.head()?.subarray(0, 128) ?? []).toString("latin1");
  return /^#!(.*)/.exec(start)?.[1] ?? null;
}
