// One update, against the tools that people use for it today.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { scratchFolder } from "../../test/support/sandbox.js";
import { ours, ratioRow, sideBySide, timed } from "./measure.js";

const PAIRS = [
  { name: "requests", versions: ["2.32.3", "2.32.4"], targets: {} },
  { name: "polyaxon", versions: ["2.0.0rc49", "2.4.0rc1"], targets: { byHand: 1, diffoscope: 0.07, griffe: 0.2 } },
  { name: "pip", versions: ["23.0.1", "23.2.1"], targets: { byHand: 1, diffoscope: 0.07, griffe: 0.2 } },
  { name: "django", versions: ["4.2.16", "5.1.3"], targets: { byHand: 0.4 } },
  { name: "numpy", versions: ["2.1.3", "2.2.0"], targets: { byHand: 0.4, griffe: 0.2 } },
];
const UNZIP = 'unzip -q "$1" -d old && unzip -q "$2" -d new';
const GRIFFE_CHECK = fileURLToPath(new URL("griffe_check.py", import.meta.url));
const FLOOR = fileURLToPath(new URL("floor.js", import.meta.url));
const PYTHON = process.env.GRIFFE_PYTHON ?? "python3";
const DIFFERENT = { statuses: [1] };

const works = (program, ...args) => spawnSync(program, args).status === 0;

export async function* pairs({ runs, wheels }) {
  const installed = { diffoscope: works("diffoscope", "--version"), griffe: works(PYTHON, "-c", "import griffe") };
  for (const [peer, isThere] of Object.entries(installed)) {
    if (!isThere) yield { work: "", against: peer, measured: "not installed, so not measured" };
  }

  for (const { name, versions, targets } of PAIRS) {
    const files = versions.map((version) => wheels.pathOf(name, version));
    const format = (which) => () => timed(ours("diff", ...files, "--format", which));
    const byHand = () => timed(["sh", "-c", `${UNZIP} && git diff --no-index -M old new`, "-", ...files], DIFFERENT);
    const against = "unzip twice, git diff";
    const floor = () => timed([process.execPath, FLOOR, ...files]);
    const [mine, least, theirs] = await sideBySide(runs, [format("diff"), floor, byHand]);
    yield ratioRow(`diff, ${name}`, against, [mine, theirs], targets.byHand);
    yield ratioRow(`Node's floor, ${name}`, against, [least, theirs]);

    if (targets.diffoscope && installed.diffoscope) {
      const times = await sideBySide(runs, [format("diff"), () => timed(["diffoscope", ...files], DIFFERENT)]);
      yield ratioRow(`diff, ${name}`, "diffoscope", times, targets.diffoscope);
    }
    if (targets.griffe && installed.griffe) {
      // griffe is handed the unpacked trees, so its time holds no unzipping.
      const cwd = scratchFolder();
      await timed(["sh", "-c", UNZIP, "-", ...files], { cwd });
      const griffe = () => timed([PYTHON, GRIFFE_CHECK, name], { cwd });
      yield ratioRow(`analysis, ${name}`, "griffe", await sideBySide(runs, [format("json"), griffe]), targets.griffe);
    }
  }
}
