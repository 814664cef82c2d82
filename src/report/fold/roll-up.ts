import { groupBy } from "../../model/group.js";
import { changedLines, type FoldedFile } from "./fold.js";

/** Files of one status and sort that share a line of the summary. */
export interface Bundle {
  readonly files: readonly [FoldedFile, ...FoldedFile[]];
  /** They are all the files of their status and sort. */
  readonly all: boolean;
  /** Some of their folder's files have lines of their own. */
  readonly rest: boolean;
}

/** A file, a folder, or all the files of one status and sort. */
interface Node {
  readonly parent: Node | undefined;
  children?: Map<string, Node>;
  weight: number;
  size: number;
  /** A Python package that came or went as a whole. */
  whole: boolean;
  priority: number;
}

const MOST_DEPTH = 8;
const FLAGGED_WEIGHT = 1e9;
/** Each step into a folder costs so much priority, so that the summary goes wide before it goes deep. */
const DEPTH_DISCOUNT = 0.5;
/** In a folder of more files than this, naming an average one would say nothing. */
const CROWD = 25;

export function sortOf({ noise, kind }: FoldedFile) {
  return noise ?? kind;
}

/**
 * Prepares to bundle the files into any number of lines. The heaviest files and folders get a line each, and every
 * other file counts towards the nearest folder that has one. Each status and sort has a line, however few are asked.
 */
export function rollUp(files: readonly FoldedFile[]): (lines: number) => Bundle[] {
  const top = newNode(undefined);
  const nodes: Node[] = [];
  const leaves = files.map((file) => ({ file, leaf: insert(file, top, nodes) }));
  for (const node of nodes) node.priority = priorityOf(node, top);
  // The sort is stable, and a folder is made before its content and has no less priority, so it stays ahead of it.
  nodes.sort((a, b) => Number(b.parent === top) - Number(a.parent === top) || b.priority - a.priority);

  return (lines) => {
    if (files.length <= lines) return files.map((file) => ({ files: [file], all: false, rest: false }));
    const chosen = choose(nodes, top, lines);
    const holder = (node: Node): Node => (chosen.has(node) || !node.parent ? node : holder(node.parent));
    const root = (node: Node): Node => (node.parent === top || !node.parent ? node : root(node.parent));
    return [...groupBy(leaves, ({ leaf }) => holder(leaf))].map(([node, [first, ...others]]) => ({
      files: [first.file, ...others.map(({ file }) => file)],
      all: others.length + 1 === root(node).size,
      rest: others.length + 1 < node.size,
    }));
  };
}

function newNode(parent: Node | undefined): Node {
  return { parent, weight: 0, size: 0, whole: false, priority: 0 };
}

function insert(file: FoldedFile, top: Node, nodes: Node[]): Node {
  const { path, status } = file.change;
  const folders = path.split("/", MOST_DEPTH).slice(0, -1);
  const weight = weightOf(file);
  let node = top;
  for (const name of [`${status} ${sortOf(file)}`, ...folders, `/${path}`]) {
    let child = node.children?.get(name);
    if (!child) {
      child = newNode(node);
      (node.children ??= new Map()).set(name, child);
      nodes.push(child);
    }
    node = child;
    node.weight += weight;
    node.size++;
  }
  if (node.parent && status !== "modified" && folders.length > 1 && path === `${folders.join("/")}/__init__.py`) {
    node.parent.whole = true;
  }
  return node;
}

/** What came or went says more than what was edited, and a large edit more than a small one. */
function weightOf(file: FoldedFile): number {
  if (file.flagged) return FLAGGED_WEIGHT;
  if (file.noise || file.kind === "metadata") return 0;
  const { status, oldSize = 0, newSize = 0 } = file.change;
  const lines = changedLines(file) || Math.abs(newSize - oldSize) / 40;
  const weight = Math.sqrt(lines + 1) * (status === "modified" ? 1 : 3) * (file.used ? 8 : 1);
  return file.kind === "code" ? weight : weight / 500;
}

/** Zero for what is not worth a line of its own. */
function priorityOf({ parent, weight, size }: Node, top: Node): number {
  if (!parent || parent === top) return weight;
  const oneOfMany = size === 1 && parent.size > CROWD && weight < (1.5 * parent.weight) / parent.size;
  if (weight === 0 || ((parent.whole || oneOfMany) && weight < FLAGGED_WEIGHT)) return 0;
  return parent.priority * (weight / parent.weight) * (size < parent.size ? DEPTH_DISCOUNT : 1);
}

/** The nodes that get a line, each with the number of its files that no node below it took. */
function choose(nodes: readonly Node[], top: Node, lines: number): Map<Node, number> {
  const unclaimed = new Map<Node, number>();
  let taken = 0;
  for (const node of nodes) {
    const { parent = top } = node;
    if (parent !== top) {
      const before = unclaimed.get(parent);
      if (before === undefined || node.priority === 0 || (before > node.size && taken >= lines)) continue;
      unclaimed.set(parent, before - node.size);
      if (before === node.size) taken--;
    }
    taken++;
    unclaimed.set(node, node.size);
  }
  return unclaimed;
}
