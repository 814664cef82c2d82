import { groupBy } from "../../model/group.js";
import { changedLines, type FoldedFile } from "./fold.js";

/** Files that share a line of the summary. */
export interface Bundle {
  readonly files: readonly [FoldedFile, ...FoldedFile[]];
  /** Some of their folder's files have lines of their own. */
  readonly rest: boolean;
}

/** A file, a folder, or all the files. */
interface Node {
  readonly parent: Node | undefined;
  children?: Map<string, Node>;
  weight: number;
  size: number;
  priority: number;
}

const MOST_DEPTH = 8;
const FLAGGED_WEIGHT = 1e9;
/** Priority falls by this factor at each level, so that sibling folders get a line before nested ones do. */
const DEPTH_DISCOUNT = 0.5;
/** In a folder of more files than this, naming an average one would say nothing. */
const CROWD = 25;

/**
 * Prepares to bundle the files into any number of lines. The heaviest files and folders get a line each, and every
 * other file counts towards the nearest folder that has one. There is always at least one line.
 */
export function rollUp(files: readonly FoldedFile[]): (lines: number) => Bundle[] {
  const top = newNode(undefined);
  const nodes: Node[] = [];
  const leaves = files.map((file) => ({ file, leaf: insert(file, top, nodes) }));
  for (const node of nodes) node.priority = priorityOf(node, top);
  // The sort is stable, and a folder is made before its content and has no less priority, so it stays ahead of it.
  nodes.sort((a, b) => Number(b.parent === top) - Number(a.parent === top) || b.priority - a.priority);

  return (lines) => {
    if (files.length <= lines) return files.map((file) => ({ files: [file], rest: false }));
    const chosen = choose(nodes, top, lines);
    const holder = (node: Node): Node => (chosen.has(node) || !node.parent ? node : holder(node.parent));
    return [...groupBy(leaves, ({ leaf }) => holder(leaf))].map(([node, [first, ...others]]) => ({
      files: [first.file, ...others.map(({ file }) => file)],
      rest: others.length + 1 < node.size,
    }));
  };
}

function newNode(parent: Node | undefined): Node {
  return { parent, weight: 0, size: 0, priority: 0 };
}

function insert(file: FoldedFile, top: Node, nodes: Node[]): Node {
  const { path } = file.change;
  const folders = path.split("/", MOST_DEPTH).slice(0, -1);
  const weight = weightOf(file);
  let node = top;
  for (const name of ["", ...folders, `/${path}`]) {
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
  return node;
}

/** A large edit says more than a small one, and one that concerns the repository most of all. */
function weightOf(file: FoldedFile): number {
  if (file.flagged) return FLAGGED_WEIGHT;
  const { oldSize = 0, newSize = 0 } = file.change;
  const lines = changedLines(file) || Math.abs(newSize - oldSize) / 40;
  return Math.sqrt(lines + 1) * (file.breaks ? 1_000 : file.used ? 8 : 1);
}

/** Zero for what is not worth a line of its own. */
function priorityOf({ parent, weight, size }: Node, top: Node): number {
  if (!parent || parent === top) return weight;
  const oneOfMany = size === 1 && parent.size > CROWD && weight < (1.5 * parent.weight) / parent.size;
  if (oneOfMany && weight < FLAGGED_WEIGHT) return 0;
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
