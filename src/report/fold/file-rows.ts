// Chooses the rows of the RECORD summary: which files are named, and which are only counted.
import type { FileStatus } from "../../model/files.js";
import { groupBy } from "../../model/group.js";
import type { PackageReview } from "../../model/review.js";
import { byText } from "../../model/text.js";
import { moduleName } from "../file-kind.js";
import { counted } from "../wording/figures.js";
import { hasFindingOrBreak, type FoldedFile } from "./fold.js";
import { commonFolder, findMoves, type Move } from "./moves.js";
import { rollUp } from "./roll-up.js";

export interface FileRow {
  readonly status: FileStatus;
  readonly path: string;
  readonly files: readonly FoldedFile[];
  /** True when some files of this row's folder are listed in other rows. */
  readonly rest?: boolean;
}

/** The maximum number of rows. Up to `named` extra rows may be used to name added and removed modules. */
export interface RowBudget {
  readonly rows: number;
  readonly named?: number;
}

const MAX_EXPLAINING = 3;
const MAX_TOP_LEVEL_PATHS = 50;
/** Modules of one folder share a row up to this length. */
const SHARED_ROW_LENGTH = 60;
/** The fraction of the rows that can go to moves, or to files of minor kinds such as tests and data. */
const MINOR_SHARE = 1 / 3;

/** A file's category in the summary: the reason why its change is noise, or else its kind. */
export function categoryOf({ noise, kind }: FoldedFile) {
  return noise ?? kind;
}

/**
 * Returns a function that chooses the rows for a budget. Rows go first to added and removed modules, then to moves,
 * then to the most important changed code. Every file is in exactly one row, so a very small budget can be exceeded.
 */
export function fileRows(pkg: PackageReview, files: readonly FoldedFile[]): (budget: RowBudget) => FileRow[] {
  const withStatus = (...statuses: FileStatus[]) => files.filter(({ change }) => statuses.includes(change.status));
  const isImportant = (file: FoldedFile) => categoryOf(file) === "code" || hasFindingOrBreak(file);
  const moves = findMoves(withStatus("renamed"));
  const modules = wholeModules(pkg, withStatus("added", "removed")).filter((row) => row.files.some(isImportant));
  const changed = withStatus("modified").filter(isImportant);
  const important = new Set([...modules.flatMap((row) => row.files), ...changed]);
  const minor = withStatus("added", "removed", "modified").filter((file) => !important.has(file));
  // The files are sorted by importance, so those that explain a finding come first.
  const explaining = changed.filter(hasFindingOrBreak).slice(0, MAX_EXPLAINING);
  const others = changed.slice(explaining.length);
  const bundle = rollUp(others);

  return ({ rows, named = 0 }) => {
    const share = Math.ceil(rows * MINOR_SHARE);
    const leastMinor = minorRows(minor, 0).length;
    const leastChanged = explaining.length + Math.min(others.length, 1);
    const reserved = leastMinor + leastChanged + Math.min(moves.length, 1);
    const addedOrRemoved = moduleRows(modules, rows + named - reserved);
    const left = rows - Math.max(addedOrRemoved.length - named, 0);
    const moved = moveRows(moves, Math.max(left - leastMinor - changed.length, Math.min(share, left - reserved + 1)));
    // When the budget is large, each minor kind of file gets its own row.
    const forMinor = Math.max(leastMinor, rows > 12 ? Math.min(share, new Set(minor.map(categoryKey)).size) : 0);
    const bundles = bundle(Math.max(left - moved.length - forMinor - explaining.length, 1));
    const code = [
      ...explaining.map((file) => rowOf([file])),
      ...bundles.map(({ files: some, rest }) => ({
        ...rowOf(some),
        rest: rest || (explaining.length > 0 && bundles.length === 1),
      })),
    ];
    return [...addedOrRemoved, ...moved, ...code, ...minorRows(minor, left - moved.length - code.length)];
  };
}

function rowOf(files: readonly [FoldedFile, ...FoldedFile[]]): FileRow {
  const { status, path } = files[0].change;
  if (files.length === 1) return { status, path, files };
  const paths = files.map(({ change }) => change.path);
  const topLevelPaths = () => [...new Set(paths.map((each) => each.slice(0, each.indexOf("/") + 1) || each))];
  return {
    status,
    path: commonFolder(paths) || topLevelPaths().sort(byText).slice(0, MAX_TOP_LEVEL_PATHS).join(", "),
    files,
  };
}

/** One row for each added or removed file. A Python package that was added or removed as a whole gets one row. */
function wholeModules({ outcome }: PackageReview, files: readonly FoldedFile[]): FileRow[] {
  const keyOf = ({ change }: FoldedFile, path = change.path) => `${change.status} ${path}`;
  const keys = new Set(files.map((file) => keyOf(file)));
  const packageOf = (file: FoldedFile): string => {
    const { path } = file.change;
    // For an added distribution the top folder is skipped, or the summary would be that one row.
    const ends = [...path.matchAll(/\//g)].map(({ index }) => index + 1).slice(outcome === "added" ? 1 : 0);
    const end = file.flagged ? undefined : ends.find((at) => keys.has(keyOf(file, `${path.slice(0, at)}__init__.py`)));
    return path.slice(0, end);
  };
  return [...groupBy(files, (file) => keyOf(file, packageOf(file))).values()].map((members) => {
    return { status: members[0].change.status, path: packageOf(members[0]), files: members };
  });
}

/**
 * Gives each module a row. If that is too many rows, the modules of a folder share one. If it is still too many, the
 * least important modules are only counted.
 */
function moduleRows(modules: readonly FileRow[], budget: number): FileRow[] {
  if (modules.length <= budget) return [...modules];
  const key = ({ status, path, files }: FileRow) => (files[0]?.flagged ? files : `${status} ${parentOf(path)}`);
  const shared = [...groupBy(modules, key).values()].flatMap(sharedRows);
  if (shared.length <= budget) return shared;
  const statuses = new Set(shared.map(({ status }) => status)).size;
  // Python modules go before other code, such as a package's JavaScript, since only they can be imported.
  const modulesIn = (files: readonly FoldedFile[]) => files.filter(({ change }) => moduleName(change.path)).length;
  const weight = ({ files }: FileRow) => (files[0]?.flagged ? Infinity : files[0]?.breaks ? 1e6 : modulesIn(files));
  const ranked = shared.toSorted((a, b) => Math.sign(weight(b) - weight(a)) || 0);
  const kept = ranked.slice(0, Math.max(budget - statuses, 0));
  const others = ranked.slice(kept.length).flatMap(({ files }) => files);
  return [...kept, ...countedRows(others, ({ change }) => change.status, kept.length > 0)];
}

/** `demo/{a,b}.py`, or `demo/{a.py,b/}` */
function sharedRows(siblings: readonly [FileRow, ...FileRow[]]): FileRow[] {
  const parent = parentOf(siblings[0].path);
  const pathOf = (rows: readonly FileRow[]) => {
    const names = rows.map(({ path }) => path.slice(parent.length));
    const ending = [".py", "/"].find((end) => names.every((name) => name.endsWith(end))) ?? "";
    const stems = names.map((name) => name.slice(0, name.length - ending.length));
    return rows.length === 1 ? parent + names.join("") : `${parent}{${stems.join(",")}}${ending}`;
  };
  const parts: FileRow[][] = [];
  for (const row of siblings.toSorted((a, b) => byText(a.path, b.path))) {
    const last = parts.at(-1);
    if (last && pathOf([...last, row]).length <= SHARED_ROW_LENGTH) last.push(row);
    else parts.push([row]);
  }
  const { status } = siblings[0];
  return parts.map((rows) => ({ status, path: pathOf(rows), files: rows.flatMap(({ files }) => files) }));
}

function parentOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/", path.length - 2) + 1);
}

/** Gives each file a row if they all fit. Otherwise it groups them by category or, failing that, by status. */
function minorRows(files: readonly FoldedFile[], budget: number): FileRow[] {
  if (files.length <= budget) return files.map((file) => rowOf([file]));
  const byCategory = countedRows(files, categoryKey, false);
  return byCategory.length <= budget ? byCategory : countedRows(files, ({ change }) => change.status, true);
}

function categoryKey(file: FoldedFile): string {
  return `${file.change.status} ${categoryOf(file)}`;
}

function countedRows(files: readonly FoldedFile[], keyOf: (file: FoldedFile) => string, rest: boolean): FileRow[] {
  return [...groupBy(files, keyOf).values()].map((some) => ({ ...rowOf(some), rest }));
}

function moveRows(moves: readonly Move[], budget: number): FileRow[] {
  const shown = moves.length > Math.max(budget, 1) ? moves.slice(0, Math.max(budget - 1, 0)) : moves;
  const rows = shown.map(({ from, to, files }): FileRow => {
    const [old, next] = [withoutVersion(from), withoutVersion(to)];
    const folder = commonFolder([old.slice(0, -1), next.slice(0, -1)]);
    const change = `${old.slice(folder.length)} → ${next.slice(folder.length)}`;
    return { status: "renamed", path: folder ? `${folder}{${change}}` : change, files };
  });
  const files = moves.slice(shown.length).flatMap((move) => move.files);
  const path = counted(moves.length - shown.length, shown.length > 0 ? "more move" : "move");
  return files.length === 0 ? rows : [...rows, { status: "renamed", path, files }];
}

/** Writes `demo-1.0.dist-info/` as `*.dist-info/`, since the name is long and its version is shown elsewhere. */
export function withoutVersion(path: string): string {
  return path.replaceAll(/(?<=^|, )[^/ -]+-\d[^/ ]*(?=\.(?:dist-info|data)\/)/g, "*");
}
