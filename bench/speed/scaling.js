// How the time grows with the input, and the worst case of the line diff.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildWheel } from "../../test/support/archives.js";
import { scratchFolder } from "../../test/support/sandbox.js";
import { ours, ratioRow, sideBySide, timed } from "./measure.js";

const count = (length, make) => Array.from({ length }, (_, index) => make(index));

function diffOf(sides, format) {
  const paths = sides.map((files, index) => {
    const { filename, bytes } = buildWheel({ version: `${index + 1}.0`, files });
    const path = join(scratchFolder(), filename);
    writeFileSync(path, bytes);
    return path;
  });
  return () => timed(ours("diff", ...paths, "--format", format));
}

/** In the new release a fifth of the modules lose a function, and a tenth of those also move. */
function releases(modules) {
  const side = (isNew) =>
    count(modules, (index) => {
      const [isEdited, isMoved] = [5, 50].map((every) => isNew && index % every === 0);
      const functions = count(isEdited ? 19 : 20, (n) => `def f${index}_${n}(a, b=${n}):\n    return a * ${index}\n`);
      return [`demo/${isMoved ? "moved" : "part"}${index % 40}/m${index}.py`, functions.join("\n\n")];
    });
  return [false, true].map((isNew) => Object.fromEntries([["demo/__init__.py", ""], ...side(isNew)]));
}

export async function* scaling({ runs }) {
  const sizes = [20_000, 2_000].map((modules) => diffOf(releases(modules), "markdown"));
  yield ratioRow("a wheel of 20,000 files", "one of 2,000", await sideBySide(runs, sizes), 12);

  const lines = count(20_000, (line) => `value_${line} = ${line}\n`);
  const rewrites = [lines.map((_, index) => lines[(index * 7919) % lines.length]), lines.with(9, "edited\n")];
  const diffs = rewrites.map((next) => diffOf([{ "a.py": lines.join("") }, { "a.py": next.join("") }], "diff"));
  yield ratioRow("20,000 lines shuffled", "one of them edited", await sideBySide(runs, diffs));
}
