import type { NotChecked } from "../model/finding.js";
import { quote } from "../model/text.js";
import type { Fault, Templated } from "./dependency.js";
import { type FilePair, type FileVersion, versionsOf } from "./file-pair.js";
import { resolveInclude } from "./includes.js";
import { truncationOf } from "./parse-file.js";
import type { Side } from "./sides.js";

export interface Unreadable {
  readonly notChecked: NotChecked;
  /**
   * `never`: it is no dependency file after all. `aside`: it was as broken before, which is no reason to start a
   * report, though one that is made anyway must mention it.
   */
  readonly report: "always" | "aside" | "never";
}

/** Why a file cannot be compared with its old version; null when it can. */
export function unreadable(pair: FilePair): Unreadable | null {
  const { old, next } = pair;
  // An old lock with no packages is a project's first, and not one that was cut short.
  const oldFault = old?.content.dependencies.length === 0 ? old.content.fault : faultOf(old, next);
  const newFault = faultOf(next, old);
  const [fault, file] = newFault ? [newFault, next] : [oldFault, old];
  if (!fault || !file) return null;
  const where = [fault.line === undefined ? "" : `line ${fault.line}`, newFault ? "" : "the old version"]
    .filter(Boolean)
    .join(" of ");
  const notChecked = { what: quote(file.path), why: where ? `${where}: ${fault.why}` : fault.why };

  const holdsNothing = ({ content }: FileVersion) =>
    content.fault ? content.fault.kind === "foreign" : content.dependencies.length === 0;
  if (fault.kind === "foreign" && versionsOf(pair).every(holdsNothing)) return { notChecked, report: "never" };
  const neitherParses = [oldFault, newFault].every((each) => each !== undefined && each.kind !== "limit");
  return { notChecked, report: neitherParses ? "aside" : "always" };
}

function faultOf(file: FileVersion | null, other: FileVersion | null): Fault | undefined {
  return file?.content.fault ?? (file && other ? truncationOf(file.content, other.content) : undefined);
}

export function unexpanded(path: string, { written, line }: Templated): NotChecked {
  const where = line === undefined ? quote(path) : quote(`${path}:${line}`);
  return { what: `${quote(written)} in ${where}`, why: "it holds a variable, and variables are never expanded" };
}

/** The new includes that cannot be followed. What they pin is not known. */
export async function lostIncludes({ old, next }: FilePair, head: Side): Promise<NotChecked[]> {
  const targetsOf = (file: FileVersion | null) =>
    file?.content.directives?.flatMap((directive) => (directive.kind === "include" ? directive.target : [])) ?? [];
  const known = new Set(targetsOf(old));
  const added = [...new Set(targetsOf(next))].filter((target) => !known.has(target));
  if (next === null || added.length === 0) return [];
  const { entries, complete } = await head.listing();
  return added.flatMap((target) => {
    const path = resolveInclude(next.path, target);
    const lost = (why: string) => [{ what: `${quote(target)}, which ${quote(next.path)} includes`, why }];
    if (path === null) return lost("it lies outside the repository");
    if (head.isIgnored(path)) return lost("its path is ignored");
    return entries.has(path) || !complete ? [] : lost("the repository has no such file");
  });
}
