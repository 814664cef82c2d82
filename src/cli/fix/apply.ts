// Applies edits to a file's bytes, and preserves its encoding and line endings.
import type { Edit } from "../../model/api.js";
import { decodeText, encodeLike } from "../../python/encoding.js";

/**
 * The new bytes, or a clause that says why there are none. Two packages may each have an edit for one line. Only the
 * first is made, since the second was worked out for the line as it was.
 */
export function applyEdits(bytes: Uint8Array, edits: readonly Edit[]): { bytes: Buffer; made: Edit[] } | string {
  const text = decodeText(bytes);
  if (!encodeLike(text, bytes)?.equals(bytes)) return "the file's encoding could not be kept";
  const lines = text.split(/\r\n?|\n/);
  const ends = text.match(/\r\n?|\n/g) ?? [];
  const isStale = ({ line, before }: Edit) => before.some((old, index) => lines[line - 1 + index] !== old);
  if (edits.some(isStale)) return "the file changed while it was reviewed";

  const made: Edit[] = [];
  const result: { text: string; end: string | undefined }[] = [];
  let next = 0;
  const copyUpTo = (stop: number) => {
    for (; next < stop; next++) result.push({ text: lines[next] ?? "", end: ends[next] });
  };
  for (const edit of edits.toSorted((a, b) => a.line - b.line || a.before.length - b.before.length)) {
    const { line, before, after } = edit;
    if (line - 1 < next) continue;
    copyUpTo(line - 1);
    // An added line gets the same line ending as the line above it.
    for (const [index, added] of after.entries())
      result.push({ text: added, end: ends[next + Math.min(index, before.length - 1)] });
    next += before.length;
    made.push(edit);
  }
  copyUpTo(lines.length);
  const ended = result.map(
    (line, index) => line.text + (index < result.length - 1 ? (line.end ?? ends[0] ?? "\n") : ""),
  );
  const encoded = encodeLike(ended.join(""), bytes);
  return encoded ? { bytes: encoded, made } : "the file's encoding cannot hold the new name";
}
