import { encodePath, pageFragment } from "../../model/links.js";

export type Side = "old" | "new";

export interface LineNumber {
  readonly side: Side;
  readonly number: number;
}

/** A file, or a line of it. `packageId` is needed only in a page of several packages. */
export interface Place {
  readonly path: string;
  readonly line?: LineNumber | undefined;
  readonly packageId?: string | undefined;
}

export function writeFragment({ path, line, packageId }: Place): string {
  const where = line?.side === "old" ? `${pageFragment(path)}&old=${line.number}` : pageFragment(path, line?.number);
  return packageId === undefined ? where : `${where}&${packageAnchor(packageId)}`;
}

/** Null for a fragment that names no file. */
export function readFragment(fragment: string): Place | null {
  const fields = new URLSearchParams(fragment.slice(1));
  const path = fields.get("file");
  if (path === null) return null;
  const side = fields.has("new") ? "new" : "old";
  const number = Number(fields.get(side));
  const line = Number.isSafeInteger(number) && number > 0 ? ({ side, number } as const) : undefined;
  return { path, line, packageId: fields.get("package") ?? undefined };
}

/** The id of a package's section, so that a link to it needs no script. */
export function packageAnchor(packageId: string): string {
  return `package=${encodePath(packageId)}`;
}
