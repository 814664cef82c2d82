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
  const where = pageFragment(path, line?.number, line?.side);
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

/** The element id of a package's section. It equals the URL fragment, so a link to the section needs no script. */
export function packageAnchor(packageId: string): string {
  return `package=${encodePath(packageId)}`;
}

/** The id of the section that a fragment without a file names; "" for the top of the page. */
export function readSection(fragment: string): string {
  const packageId = new URLSearchParams(fragment.slice(1)).get("package");
  return packageId === null ? withFilter(fragment, NO_FILTER).slice(1) : packageAnchor(packageId);
}

export interface Filter {
  readonly query: string;
  readonly inLines: boolean;
}

export const NO_FILTER: Filter = { query: "", inLines: false };

export function readFilter(fragment: string): Filter {
  const fields = new URLSearchParams(fragment.slice(1));
  const search = fields.get("search");
  return { query: search ?? fields.get("filter") ?? "", inLines: search !== null };
}

/** The same fragment with its filter replaced. */
export function withFilter(fragment: string, { query, inLines }: Filter): string {
  const fields = fragment
    .slice(1)
    .split("&")
    .filter((field) => field !== "" && !/^(?:filter|search)=/.test(field));
  if (query.trim() !== "") fields.push(`${inLines ? "search" : "filter"}=${encodePath(query)}`);
  return fields.length > 0 ? `#${fields.join("&")}` : "";
}
