import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSdist, buildWheel } from "../../test/support/archives.js";
import { scratchFolder } from "../../test/support/sandbox.js";

const MB = 1_000_000;
const count = (length, make) => Array.from({ length }, (_, index) => make(index));
const filesOf = (length, make) => Object.fromEntries(count(length, make));

function diffOf(...archives) {
  const paths = archives.map(({ filename, bytes }) => {
    const path = join(scratchFolder(), filename);
    writeFileSync(path, bytes);
    return path;
  });
  return { args: ["diff", ...paths, "--format", "markdown"] };
}

const between = (old, next) => diffOf(buildWheel({ files: old }), buildWheel({ version: "2.0", files: next }));
const withModule = (source) => between({ "demo/a.py": "x = 1\n" }, { "demo/a.py": source });

function withEntries(extra) {
  return diffOf(buildWheel(), buildWheel({ version: "2.0", edit: (entries) => entries.concat(extra) }));
}

const RUNS = ["'", "\\", " ", "a.", "(", "#", "\t\n", "A", "\\x41", "1,", "`", "*_", "'''", "f'{", "exec(", "\\\n"];

export const ARCHIVES = [
  [
    "a wheel that inflates to 1 GB",
    /past the limit of 200 unpacked bytes per packed byte/,
    () => withEntries([{ path: "a", content: Buffer.alloc(1000 * MB) }]),
  ],
  [
    "an sdist that inflates to 900 MB",
    /past the limit of 200 unpacked bytes per packed byte/,
    () => diffOf(buildSdist(), buildSdist({ version: "2.0", files: { a: Buffer.alloc(900 * MB) } })),
  ],
  [
    "an entry that hides 1 GB behind a small size",
    /does not unpack to its recorded size/,
    () => withEntries([{ path: "a.py", content: Buffer.alloc(1000 * MB), central: { size: 9 }, local: { size: 9 } }]),
  ],
  [
    "overlapping entries",
    /its entries overlap/,
    () => withEntries(count(1000, (index) => ({ path: `a${index}`, central: { offset: 0 } }))),
  ],
  [
    "a million members",
    /past the limit of 250,000 members/,
    () => withEntries(count(MB, (index) => ({ path: `${index}`, stored: true }))),
  ],
  [
    "100,000 members, 3,000 of them changed",
    /3001 files changed/,
    () =>
      between(
        ...[0, 1].map((side) =>
          filesOf(100_000, (n) => [`d/p${n % 300}/m${n}.py`, `x${n} = ${n < 3000 ? side : 0}\n`]),
        ),
      ),
  ],
  [
    "50,000 modules, all changed",
    /50001 files changed/,
    () => ({
      ...between(
        ...["a", "b"].map((side) =>
          filesOf(50_000, (n) => [
            `d/p${n % 300}/m${n}.py`,
            `import os\n\ndef run${n}(${side}):\n    return os.stat(${side})\n`,
          ]),
        ),
      ),
      timeout: 300_000,
      mostBytes: 2000 * MB,
    }),
  ],
  [
    "100 MB of modules, all changed",
    /past the limit of 60 MB/,
    () =>
      between(
        ...["a", "b"].map((side) =>
          filesOf(1000, (n) => [
            `d/m${n}.py`,
            `${side} = 1\n${count(4000, (k) => `def f${k}(a): return a + ${n}\n`).join("")}`,
          ]),
        ),
      ),
  ],
  [
    "20,000 similar files, all moved and edited",
    /20000 (files )?(moved|renamed)/,
    () =>
      between(
        ...["a", "b"].map((side) =>
          filesOf(20_000, (n) => [`${side}/m${n}.py`, `${"import os\n".repeat(9)}n = ${n}\n${side} = 1\n`]),
        ),
      ),
  ],
  ["one 100 MB line", /past the limit of 64 MB/, () => withModule("x".repeat(100 * MB))],
  ["one 60 MB line", /past the limit of 4 MB/, () => withModule("x = 1; ".repeat(8.5 * MB))],
  ["60 million empty lines", /past the limit of 2,000,000 lines/, () => withModule("\n".repeat(60 * MB))],
  [
    "Python brackets 500,000 deep",
    /[Nn]ot checked/,
    () => withModule(`x = ${"(".repeat(MB / 2)}exec(y)${")".repeat(MB / 2)}`),
  ],
  [
    "Python blocks 2,000 deep",
    /[Nn]ot checked/,
    () => withModule(count(2000, (n) => `${" ".repeat(n)}if x:\n`).join("")),
  ],
  [
    "5,000 modules in a cycle of star imports",
    /5001 files changed/,
    () =>
      between(
        ...["a", "b"].map((side) =>
          filesOf(5000, (n) => [`d/m${n}.py`, `from .m${(n + 1) % 5000} import *\n${side}${n} = 1\n`]),
        ),
      ),
  ],
  [
    "1 MB runs that make patterns backtrack",
    /16 files added/,
    () =>
      between(
        {},
        filesOf(RUNS.length, (n) => [`demo/m${n}.py`, RUNS[n].repeat(MB / RUNS[n].length)]),
      ),
  ],
  [
    "200,000 requirements in METADATA",
    /Requirement: `d0>=1` → `d0>=2`/,
    () =>
      diffOf(
        ...[1, 2].map((major) =>
          buildWheel({ version: `${major}.0`, metadata: count(200_000, (n) => `Requires-Dist: d${n}>=${major}`) }),
        ),
      ),
  ],
];
