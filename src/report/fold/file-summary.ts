// Lays out the RECORD summary as the lines of a diff.
import { groupBy } from "../../model/group.js";
import type { PackageReview } from "../../model/review.js";
import { byText, formatBytes } from "../../model/text.js";
import { alignColumns, columnsOf, elide } from "../columns.js";
import { visible } from "../visible.js";
import { counted, signedBytes } from "../wording/figures.js";
import { type FileRow, fileRows, type RowBudget, categoryOf, withoutVersion } from "./file-rows.js";
import { fold, type FoldedFile } from "./fold.js";

/** In the summary's order. A `diff` code block colours every sign but `~`, so the rarer rows stand out. */
const SIGNS = { added: "+", removed: "-", renamed: "#", modified: "~" } as const;
const STATUSES = Object.keys(SIGNS);
/** The label that is shown beside a row for each category of file, in the order of the rows. */
const CATEGORY_LABELS = {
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
const CATEGORY_ORDER = Object.keys(CATEGORY_LABELS);
const MIN_PATH_COLUMNS = 24;

export interface Summary {
  /** Invisible characters are already escaped. */
  readonly lines: readonly string[];
  /** True when some files are only counted, not named. */
  readonly abridged: boolean;
}

/** Returns a function that lists the added, removed, moved and changed files within a row budget and a width. */
export function recordSummary(pkg: PackageReview): (budget: RowBudget, columns: number) => Summary {
  const rowsFor = fileRows(pkg, fold(pkg).files);
  return (budget, columns) => {
    const rows = rowsFor(budget).sort(byRowOrder);
    return { lines: layOut(rows, columns), abridged: rows.some(({ files }) => files.length > 1) };
  };
}

/** Sorts by status, category and path. The row for the rest of a folder comes after the folder's other rows. */
function byRowOrder(a: FileRow, b: FileRow): number {
  const rank = ({ files: [first] }: FileRow) =>
    first && !first.flagged ? CATEGORY_ORDER.indexOf(categoryOf(first)) : -1;
  const place = ({ path, rest }: FileRow) => (rest ? `${path}\uFFFF` : path);
  return STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status) || rank(a) - rank(b) || byText(place(a), place(b));
}

function layOut(rows: readonly FileRow[], columns: number): string[] {
  const cells = rows.map((row) => [count(row), amount(row), remark(row)]);
  const figures = alignColumns(cells, ["right", "right", "left"]);
  const pathColumns = Math.max(MIN_PATH_COLUMNS, columns - 4 - Math.max(0, ...figures.map(columnsOf)));
  const pathOf = ({ path }: FileRow) => elide(visible(withoutVersion(path)).replaceAll("\t", "\\t"), pathColumns);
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

/** The size of added or removed files. An edit shows line counts, or its size change if lines are meaningless. */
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
  const categories = [...groupBy(files, categoryOf)].sort(([, a], [, b]) => b.length - a.length);
  const [category, most] = categories[0] ?? (["code", []] as const);
  // A single file in `.dist-info` needs no label, since its path shows that it is metadata.
  if (categories.every(([each]) => each !== "code") && !(only && category === "metadata")) {
    if (categories.length === 1) return CATEGORY_LABELS[category];
    return most.length > files.length / 2 ? `mostly ${CATEGORY_LABELS[category].replace(" only", "")}` : "various";
  }
  if (files.every(({ patch }) => patch?.content === "unread")) return "not read";
  return files.every(({ patch }) => patch?.content === "binary") ? "binary" : "";
}
