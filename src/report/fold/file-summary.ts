// Lays out the RECORD summary as the lines of a diff.
import { groupBy } from "../../model/group.js";
import type { PackageReview } from "../../model/review.js";
import { byText, formatBytes } from "../../model/text.js";
import { alignColumns, columnsOf, elide } from "../columns.js";
import { visible } from "../visible.js";
import { counted, signedBytes } from "../wording/figures.js";
import { type FileRow, fileRows, type RowBudget, sortOf, withoutVersion } from "./file-rows.js";
import { fold, type FoldedFile } from "./fold.js";

/** In the order of the summary. A `diff` fence colours all but `~`, which lets the rarer rows stand out. */
const SIGNS = { added: "+", removed: "-", renamed: "#", modified: "~" } as const;
const STATUSES = Object.keys(SIGNS);
/** How each sort of file is named beside its row, in the order of the rows. */
const SORTS = {
  code: "",
  vendored: "vendored",
  data: "data",
  tests: "tests",
  translations: "translations",
  minified: "minified",
  repeated: "repeated edit",
  metadata: "metadata",
  version: "version only",
  whitespace: "whitespace only",
  "line ends": "line ends only",
} as const;
const SORT_ORDER = Object.keys(SORTS);
const LEAST_PATH_COLUMNS = 24;

export interface Summary {
  /** Already visible. */
  readonly lines: readonly string[];
  /** Some files are only counted. */
  readonly abridged: boolean;
}

/** Prepares what came, went, moved and changed, to be listed in so many rows of at most so many columns. */
export function fileSummary(pkg: PackageReview): (budget: RowBudget, columns: number) => Summary {
  const rowsFor = fileRows(pkg, fold(pkg).files);
  return (budget, columns) => {
    const rows = rowsFor(budget).sort(byPlace);
    return { lines: layOut(rows, columns), abridged: rows.some(({ files }) => files.length > 1) };
  };
}

/** By status, by sort and by path, with what is left of a folder after its parts. */
function byPlace(a: FileRow, b: FileRow): number {
  const rank = ({ files: [first] }: FileRow) => (first && !first.flagged ? SORT_ORDER.indexOf(sortOf(first)) : -1);
  const place = ({ path, rest }: FileRow) => (rest ? `${path}\uFFFF` : path);
  return STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status) || rank(a) - rank(b) || byText(place(a), place(b));
}

function layOut(rows: readonly FileRow[], columns: number): string[] {
  const cells = rows.map((row) => [count(row), amount(row), remark(row)]);
  const figures = alignColumns(cells, ["right", "right", "left"]);
  const room = Math.max(LEAST_PATH_COLUMNS, columns - 4 - Math.max(0, ...figures.map(columnsOf)));
  const pathOf = ({ path }: FileRow) => elide(visible(withoutVersion(path)).replaceAll("\t", "\\t"), room);
  return alignColumns(
    rows.map((row, index) => [`${signOf(row)} ${pathOf(row)}`, figures[index] ?? ""]),
    ["left", "left"],
  );
}

function signOf({ status, files }: FileRow): string {
  return status === "modified" && files.length === 1 && files[0]?.flagged ? "!" : SIGNS[status];
}

function count({ files, rest, path }: FileRow): string {
  if (files.length === 1 && !path.endsWith("/")) return "";
  return rest ? `${files.length} more` : counted(files.length, "file");
}

/** The size of what came or went; for an edit its lines, or its change of size where lines say nothing. */
function amount({ status, files }: FileRow): string {
  const sum = (of: (file: FoldedFile) => number | undefined) => files.reduce((all, file) => all + (of(file) ?? 0), 0);
  const growth = sum(({ change }) => change.newSize) - sum(({ change }) => change.oldSize);
  if (status === "added" || status === "removed") return formatBytes(Math.abs(growth));
  if (files.every(({ change }) => change.similarity === 100 && status === "renamed")) return "";
  const [additions, deletions] = [sum(({ patch }) => patch?.additions), sum(({ patch }) => patch?.deletions)];
  if (additions + deletions === 0 || files.every(({ kind }) => kind === "minified")) return signedBytes(growth);
  return [additions && `+${additions}`, deletions && `−${deletions}`].filter(Boolean).join(" ");
}

function remark({ status, files }: FileRow): string {
  const [only] = files.length === 1 ? files : [];
  if (only?.flagged) return "has a finding";
  if (only?.breaks) return "has the break";
  if (status === "renamed") return "moved";
  if (only?.used && !only.noise) return "you import it";
  const sorts = [...groupBy(files, sortOf)].sort(([, a], [, b]) => b.length - a.length);
  const [sort, most] = sorts[0] ?? (["code", []] as const);
  // A lone file in `.dist-info` shows by its path what it is.
  if (sorts.every(([each]) => each !== "code") && !(only && sort === "metadata")) {
    if (sorts.length === 1) return SORTS[sort];
    return most.length > files.length / 2 ? `mostly ${SORTS[sort].replace(" only", "")}` : "various";
  }
  if (files.every(({ patch }) => patch?.content === "unread")) return "not read";
  return files.every(({ patch }) => patch?.content === "binary") ? "binary" : "";
}
