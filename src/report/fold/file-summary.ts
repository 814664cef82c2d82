import type { FileStatus } from "../../model/files.js";
import type { PackageReview } from "../../model/review.js";
import { byText, formatBytes, joinWords, type Sentence } from "../../model/text.js";
import { alignColumns, columnsOf, elide } from "../columns.js";
import { visible } from "../visible.js";
import { counted, signedBytes } from "../wording/figures.js";
import type { FoldedFile } from "./fold.js";
import { commonFolder, findMoves, type Move } from "./moves.js";
import { type Bundle, rollUp, sortOf } from "./roll-up.js";

interface Row {
  readonly status: FileStatus;
  readonly path: string;
  readonly count: string;
  readonly files: readonly FoldedFile[];
}

/** In the order of the summary. A `diff` fence colours all but `~`, which lets the rarer rows stand out. */
const SIGNS = { added: "+", removed: "-", renamed: "#", modified: "~" } as const;
const STATUSES = Object.keys(SIGNS);
/** How each sort is named beside a row, and after a count of files. */
const SORTS = {
  code: ["", ""],
  metadata: ["", "of metadata"],
  vendored: ["vendored", "of vendored code"],
  tests: ["tests", "of tests"],
  data: ["data", "of data"],
  translations: ["translations", "of translations"],
  minified: ["minified", "of minified code"],
  repeated: ["repeated edit", "only by a repeated edit"],
  version: ["version only", "only in the version"],
  whitespace: ["whitespace only", "only in whitespace"],
  "line ends": ["line ends only", "only in line ends"],
} as const;
const SORT_ORDER = Object.keys(SORTS);
const MOST_TOPS = 50;
const LEAST_PATH_COLUMNS = 24;

export interface Summary {
  /** The lines of a diff, already visible. */
  readonly rows: readonly string[];
  /** Counts the changed files that are not worth a row. */
  readonly others: Sentence | undefined;
}

/** Prepares what came, went, moved and changed, to be listed in about so many lines of at most so many columns. */
export function fileSummary(
  pkg: PackageReview,
  files: readonly FoldedFile[],
): (lines: number, columns: number) => Summary {
  const moves = findMoves(files.filter(({ change }) => change.status === "renamed"));
  const stayed = files.filter(({ change }) => change.status !== "renamed");
  const movedShare = Math.min(1 - stayed.length / files.length, 0.6);
  const minorSorts = new Set(stayed.filter(isMinor).map(sortOf)).size;
  const bundle = rollUp(stayed);
  const short = (path: string) => withoutVersion(path, pkg);

  return (lines, columns) => {
    const moved = moveRows(moves, Math.max(Math.ceil(lines * movedShare), lines - stayed.length, lines >> 2), short);
    const bundles = bundle(lines - moved.length + minorSorts);
    const counts = bundles.filter(({ all, files }) => all && isMinor(files[0]));
    const listed = bundles.filter((group) => !counts.includes(group)).map((group) => bundleRow(group, short));
    const rows = [...listed.sort(byPlace), ...moved];
    rows.sort((a, b) => STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status));
    return { rows: layOut(rows, columns), others: othersText(counts, rows.length > 0) };
  };
}

function isMinor(file: FoldedFile): boolean {
  return file.change.status === "modified" && sortOf(file) !== "code" && !file.flagged;
}

function othersText(bundles: readonly Bundle[], also: boolean): Sentence | undefined {
  const counts = bundles
    .toSorted((a, b) => rankOf(a.files[0]) - rankOf(b.files[0]))
    .map(
      ({ files }, index) =>
        `${index === 0 ? counted(files.length, "file") : files.length} ${SORTS[sortOf(files[0])][1]}`,
    );
  return counts.length > 0 ? `${also ? "Also changed" : "Changed"}: ${joinWords(counts)}.` : undefined;
}

function rankOf(file: FoldedFile | undefined): number {
  return file ? SORT_ORDER.indexOf(sortOf(file)) : 0;
}

/** `demo-1.0.dist-info/` is long, and differs between the sides for no reason worth showing. */
function withoutVersion(path: string, { from, to }: PackageReview): string {
  const [folder = ""] = path.split("/", 1);
  const suffix = folder.slice(folder.lastIndexOf("."));
  const versioned = [from, to].some((release) => release && folder.endsWith(`-${release.version}${suffix}`));
  return versioned && [".dist-info", ".data"].includes(suffix) ? `*${suffix}${path.slice(folder.length)}` : path;
}

function bundleRow({ files, rest }: Bundle, short: (path: string) => string): Row {
  const { status, path } = files[0].change;
  if (files.length === 1) return { status, path: short(path), count: "", files };
  const paths = files.map(({ change }) => change.path);
  const count = counted(files.length, rest ? "other file" : "file");
  return { status, path: short(commonFolder(paths)) || topFolders(paths).map(short).join(", "), count, files };
}

function topFolders(paths: readonly string[]): string[] {
  return [...new Set(paths.map((path) => path.slice(0, path.indexOf("/") + 1) || path))]
    .sort(byText)
    .slice(0, MOST_TOPS);
}

function moveRows(moves: readonly Move[], lines: number, short: (path: string) => string): Row[] {
  const shown = moves.length > lines ? moves.slice(0, Math.max(lines - 1, 1)) : moves;
  const rows = shown.map(({ from, to, files }): Row => {
    const [old, next] = [short(from), short(to)];
    const folder = commonFolder([old.slice(0, -1), next.slice(0, -1)]);
    const change = `${old.slice(folder.length)} → ${next.slice(folder.length)}`;
    const count = files.length > 1 ? counted(files.length, "file") : "";
    return { status: "renamed", path: folder ? `${folder}{${change}}` : change, count, files };
  });
  const files = moves.slice(shown.length).flatMap((move) => move.files);
  const path = counted(moves.length - shown.length, "more move");
  return files.length === 0
    ? rows
    : [...rows, { status: "renamed", path, count: counted(files.length, "file"), files }];
}

/** By sort, then by path, with what is left of a folder after its parts. */
function byPlace(a: Row, b: Row): number {
  const place = ({ path, count }: Row) => (count ? `${path}\uFFFF` : path);
  return rankOf(a.files[0]) - rankOf(b.files[0]) || byText(place(a), place(b));
}

function layOut(rows: readonly Row[], columns: number): string[] {
  const cells = rows.map((row) => [row.count, amount(row), remark(row)]);
  const figures = alignColumns(cells, ["right", "right", "left"]);
  const room = Math.max(LEAST_PATH_COLUMNS, columns - 4 - Math.max(0, ...figures.map(columnsOf)));
  const paths = rows.map((row) => `${signOf(row)} ${elide(visible(row.path).replaceAll("\t", "\\t"), room)}`);
  return alignColumns(
    paths.map((path, index) => [path, figures[index] ?? ""]),
    ["left", "left"],
  );
}

function signOf({ status, files }: Row): string {
  return status === "modified" && files[0]?.flagged ? "!" : SIGNS[status];
}

/** The size of what came or went; for an edit its lines, or its change of size where lines say nothing. */
function amount({ status, files }: Row): string {
  const sum = (of: (file: FoldedFile) => number | undefined) => files.reduce((all, file) => all + (of(file) ?? 0), 0);
  const growth = sum(({ change }) => change.newSize) - sum(({ change }) => change.oldSize);
  if (status === "added" || status === "removed") return formatBytes(Math.abs(growth));
  if (files.every(({ change }) => change.similarity === 100 && status === "renamed")) return "";
  const [additions, deletions] = [sum(({ patch }) => patch?.additions), sum(({ patch }) => patch?.deletions)];
  if (additions + deletions === 0 || files.every(({ kind }) => kind === "minified")) return signedBytes(growth);
  return [additions && `+${additions}`, deletions && `−${deletions}`].filter(Boolean).join(" ");
}

function remark({ status, files }: Row): string {
  const [first] = files;
  if (!first) return "";
  if (files.length === 1 && first.flagged) return "needs a look";
  if (status === "renamed") return "moved";
  if (files.length === 1 && first.used && !first.noise) return "you import it";
  const [sort] = SORTS[sortOf(first)];
  if (sort) return sort;
  if (files.every(({ patch }) => patch?.content === "unread")) return "not read";
  return files.every(({ patch }) => patch?.content === "binary") ? "binary" : "";
}
