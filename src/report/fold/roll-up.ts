import { groupBy } from "../group.js";
import { changedLines, type FoldedFile } from "./fold.js";

/** Files of one status and sort that share a line of the summary. */
export interface Bundle {
  readonly files: readonly [FoldedFile, ...FoldedFile[]];
  /** Some of their folder's files have lines of their own. */
  readonly rest: boolean;
}

/** A file, a folder, or all the files of one status and sort. */
interface Node {
  readonly parent: Node | undefined;
  readonly children: Map<string, Node>;
  weight: number;
  size: number;
}

const MOST_DEPTH = 8;
const FLAGGED_WEIGHT = 1e6;

/**
 * Prepares to bundle the files into any number of lines. The heaviest files and folders get a line each, and every
 * other file counts towards the nearest folder that has one. Each status and sort has a line, however few are asked.
 */
export function rollUp(files: readonly FoldedFile[]): (lines: number) => Bundle[] {
  const top = newNode(undefined);
  const nodes: Node[] = [];
  const leaves = files.map((file) => ({ file, leaf: insert(file, top, nodes) }));
  // The sort is stable, and a folder is made before its content and weighs no less, so it stays ahead of it.
  nodes.sort((a, b) => Number(b.parent === top) - Number(a.parent === top) || b.weight - a.weight);

  return (lines) => {
    const unclaimed = choose(nodes, top, lines);
    const holder = (node: Node): Node => (unclaimed.has(node) || !node.parent ? node : holder(node.parent));
    return [...groupBy(leaves, ({ leaf }) => holder(leaf))].map(([node, [first, ...others]]) => ({
      files: [first.file, ...others.map(({ file }) => file)],
      rest: others.length + 1 < node.size,
    }));
  };
}

function newNode(parent: Node | undefined): Node {
  return { parent, children: new Map(), weight: 0, size: 0 };
}

function insert(file: FoldedFile, top: Node, nodes: Node[]): Node {
  const { path, status } = file.change;
  const folders = path.split("/", MOST_DEPTH).slice(0, -1);
  const weight = weightOf(file);
  let node = top;
  for (const name of [`${status} ${file.noise ?? file.kind}`, ...folders, `/${path}`]) {
    let child = node.children.get(name);
    if (!child) {
      child = newNode(node);
      node.children.set(name, child);
      nodes.push(child);
    }
    node = child;
    node.weight += weight;
    node.size++;
  }
  return node;
}

/** What came or went says more than what was edited, and a large edit more than a small one. */
function weightOf(file: FoldedFile): number {
  if (file.flagged) return FLAGGED_WEIGHT;
  if (file.noise) return 0;
  const { status, oldSize = 0, newSize = 0 } = file.change;
  const lines = changedLines(file) || Math.abs(newSize - oldSize) / 40;
  const weight = Math.sqrt(lines + 1) * (status === "modified" ? 1 : 3) * (file.used ? 4 : 1);
  return file.kind === "code" ? weight : weight / 20;
}

/** The nodes that get a line, each with the number of its files that no node below it took. */
function choose(nodes: readonly Node[], top: Node, lines: number): Map<Node, number> {
  const unclaimed = new Map<Node, number>();
  let taken = 0;
  for (const node of nodes) {
    const { parent = top } = node;
    if (parent !== top && !unclaimed.has(parent)) continue;
    const left = (unclaimed.get(parent) ?? 0) - node.size;
    const cost = left === 0 ? 0 : 1;
    if (parent !== top && taken + cost > lines) continue;
    taken += cost;
    unclaimed.set(node, node.size);
    if (parent !== top) unclaimed.set(parent, left);
  }
  return unclaimed;
}
