import { groupBy } from "../../model/group.js";
import { changedLines, type FoldedFile } from "./fold.js";

/** Files that share a line of the summary. */
export interface RolledUpFiles {
  readonly files: readonly [FoldedFile, ...FoldedFile[]];
  /** True when other files in the same folder have their own lines. */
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

const MAX_DEPTH = 8;
const FLAGGED_WEIGHT = 1e9;
/** Priority falls by this factor at each level, so that sibling folders get a line before nested ones do. */
const DEPTH_DISCOUNT = 0.5;
/** In a folder with more files than this, a file with an average change is not worth naming. */
const LARGE_FOLDER_FILES = 25;

/**
 * Returns a function that groups the files into a given number of lines. The files and folders with the most weight get
 * a line each. Every other file is counted in the nearest folder that has a line. There is always at least one.
 */
export function rollUp(files: readonly FoldedFile[]): (lines: number) => RolledUpFiles[] {
  const root = newNode(undefined);
  const nodes: Node[] = [];
  const leaves = files.map((file) => ({ file, leaf: insert(file, root, nodes) }));
  for (const node of nodes) node.priority = priorityOf(node, root);
  // A folder stays ahead of its contents: the sort is stable, and a folder is created first and has no lower priority.
  nodes.sort((a, b) => Number(b.parent === root) - Number(a.parent === root) || b.priority - a.priority);

  return (lines) => {
    if (files.length <= lines) return files.map((file) => ({ files: [file], rest: false }));
    const chosen = choose(nodes, root, lines);
    const nearestChosen = (node: Node): Node => (chosen.has(node) || !node.parent ? node : nearestChosen(node.parent));
    return [...groupBy(leaves, ({ leaf }) => nearestChosen(leaf))].map(([node, [first, ...others]]) => ({
      files: [first.file, ...others.map(({ file }) => file)],
      rest: others.length + 1 < node.size,
    }));
  };
}

function newNode(parent: Node | undefined): Node {
  return { parent, weight: 0, size: 0, priority: 0 };
}

function insert(file: FoldedFile, root: Node, nodes: Node[]): Node {
  const { path } = file.change;
  const folders = path.split("/", MAX_DEPTH).slice(0, -1);
  const weight = weightOf(file);
  let node = root;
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

/** A large edit weighs more than a small one, and an edit that affects the repository weighs far more. */
function weightOf(file: FoldedFile): number {
  if (file.flagged) return FLAGGED_WEIGHT;
  const { oldSize = 0, newSize = 0 } = file.change;
  const lines = changedLines(file) || Math.abs(newSize - oldSize) / 40;
  return Math.sqrt(lines + 1) * (file.breaks ? 1_000 : file.used ? 8 : 1);
}

/** Returns zero for a node that is not worth its own line. */
function priorityOf({ parent, weight, size }: Node, root: Node): number {
  if (!parent || parent === root) return weight;
  const oneOfMany = size === 1 && parent.size > LARGE_FOLDER_FILES && weight < (1.5 * parent.weight) / parent.size;
  if (oneOfMany && weight < FLAGGED_WEIGHT) return 0;
  return parent.priority * (weight / parent.weight) * (size < parent.size ? DEPTH_DISCOUNT : 1);
}

/** The nodes that get a line, each with the number of its files that are not on a descendant's line. */
function choose(nodes: readonly Node[], root: Node, lines: number): Map<Node, number> {
  const unclaimed = new Map<Node, number>();
  let taken = 0;
  for (const node of nodes) {
    const { parent = root } = node;
    if (parent !== root) {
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
