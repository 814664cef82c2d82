/**
 * A part of the comment. It returns its longest form that fits in `bytes`, or its shortest form when none fits. Every
 * form is empty or is complete Markdown that ends in a blank line, so forms can be joined in any order and are never
 * truncated.
 */
export type Block = (bytes: number) => string;

/** No block is offered more than this many equal shares, which avoids rendering it at a length that could never fit. */
const MAX_SHARES = 3;

export const NOTHING: Block = () => "";

export function sizeOf(markdown: string): number {
  return Buffer.byteLength(markdown);
}

export function fixed(markdown: string): Block {
  return () => markdown;
}

/** The first block that fits, or else the last. */
export function firstOf(...blocks: readonly Block[]): Block {
  return (bytes) => {
    let markdown = "";
    for (const block of blocks) {
      markdown = block(bytes);
      if (sizeOf(markdown) <= bytes) break;
    }
    return markdown;
  };
}

/** A block that is not built until it is first rendered. */
export function lazy(prepare: () => Block): Block {
  let block: Block | undefined;
  return (bytes) => (block ??= prepare())(bytes);
}

/** A block that is left out when it does not fit. It is not even built until it is offered some bytes. */
export function optional(prepare: () => Block): Block {
  const block = firstOf(lazy(prepare), NOTHING);
  return (bytes) => (bytes <= 0 ? "" : block(bytes));
}

export function atMost(most: number, block: Block): Block {
  return (bytes) => block(Math.min(bytes, most));
}

/** Puts a block between an opening and a closing, and leaves both out when the block is empty. */
export function framed(opening: string, block: Block, closing = ""): Block {
  return (bytes) => {
    const content = block(bytes - sizeOf(opening + closing));
    return content && opening + content + closing;
  };
}

/** The form with the highest count, up to `most`, that fits. Forms are expected to grow with the count. */
export function upTo(most: number, make: (count: number) => string): Block {
  const forms: string[] = [];
  const form = (count: number) => (forms[count] ??= make(count));
  return (bytes) => {
    if (bytes <= 0) return form(0);
    if (sizeOf(form(most)) <= bytes) return form(most);
    let [fits, fails] = [0, most];
    while (fails - fits > 1) {
      const middle = Math.floor((fits + fails) / 2);
      if (sizeOf(form(middle)) <= bytes) fits = middle;
      else fails = middle;
    }
    return form(fits);
  };
}

/**
 * Joins blocks in reading order. Bytes are given out in order of priority, lowest number first, while enough are
 * reserved for the shortest form of every other block.
 */
export function byPriority(parts: readonly (readonly [priority: number, block: Block])[]): Block {
  return (bytes) => {
    const slots = parts.map(([priority, block]) => ({ priority, block, markdown: block(0) }));
    let spare = bytes - slots.reduce((sum, { markdown }) => sum + sizeOf(markdown), 0);
    for (const slot of slots.toSorted((a, b) => a.priority - b.priority)) {
      if (spare <= 0) break;
      const allowance = spare + sizeOf(slot.markdown);
      slot.markdown = slot.block(allowance);
      spare = allowance - sizeOf(slot.markdown);
    }
    return slots.map(({ markdown }) => markdown).join("");
  };
}

/**
 * Divides the bytes equally among the blocks, and passes what a small block does not use to the larger ones. If the
 * blocks cannot each get `least` bytes, or there are more than `most`, the last ones are replaced by `rest(count)`.
 */
export function shareEqually(
  blocks: readonly Block[],
  least: number,
  rest: (count: number) => string,
  most = Infinity,
): Block {
  return (bytes) => {
    const available = bytes - sizeOf(rest(blocks.length));
    const kept: { block: Block; floor: number; markdown: string }[] = [];
    const ceiling = Math.min(available, Math.max(least, available / Math.min(blocks.length, most)) * MAX_SHARES);
    let needed = 0;
    for (const block of available > 0 ? blocks.slice(0, most) : []) {
      const markdown = block(ceiling);
      const floor = sizeOf(block(0));
      needed += Math.max(floor, Math.min(least, sizeOf(markdown)));
      if (needed > available && (kept.length > 0 || floor > available)) break;
      kept.push({ block, floor, markdown });
    }

    let spare = available - kept.reduce((sum, { floor }) => sum + floor, 0);
    const bySize = kept.map((slot) => ({ slot, wanted: sizeOf(slot.markdown) - slot.floor }));
    for (const [index, { slot, wanted }] of bySize.sort((a, b) => a.wanted - b.wanted).entries()) {
      const share = Math.floor(spare / (kept.length - index));
      if (wanted > share) slot.markdown = slot.block(slot.floor + share);
      spare -= sizeOf(slot.markdown) - slot.floor;
    }
    const left = blocks.length - kept.length;
    return kept.map(({ markdown }) => markdown).join("") + (left > 0 ? rest(left) : "");
  };
}
