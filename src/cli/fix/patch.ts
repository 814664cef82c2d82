import { structuredPatch } from "diff";
import { asBuffer } from "../../model/bytes.js";
import { hunkText } from "../../report/unified/lines.js";
import { fileHeader } from "../../report/unified/patch.js";
import type { FixedFile } from "./plan.js";

/** A patch for `git apply`. It is built as bytes, since each file keeps its own encoding. */
export function patchOf(files: readonly FixedFile[]): Buffer {
  const parts = files.flatMap(({ path, before, after }) => {
    const [old = "", next = ""] = [before, after].map((bytes) => asBuffer(bytes).toString("latin1"));
    const hunks = structuredPatch(path, path, old, next, "", "", { context: 3 }).hunks.map(({ lines, ...ranges }) =>
      hunkText({ ...ranges, heading: "", body: `${lines.join("\n")}\n` }),
    );
    return [Buffer.from(fileHeader(path, path)), Buffer.from(hunks.join(""), "latin1")];
  });
  return Buffer.concat(parts);
}
