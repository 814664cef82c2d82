// One breaking update among 200 pins, against a build that does not search the other pins.
import { execFileSync } from "node:child_process";
import { buildWheel } from "../../test/support/archives.js";
import { checkoutOf } from "../../test/support/checkout.js";
import { startIndex } from "../../test/support/index-server.js";
import { scratchFolder } from "../../test/support/sandbox.js";
import { ours, ratioRow, sideBySide, timed } from "./measure.js";

const PINS = 200;
const APP = "import flask\n\napp = flask.Flask(__name__)\n";

/** PyPI serves each wheel's metadata beside it, so the stand-in does too. */
const served = (path) => ({ path, sidecar: execFileSync("unzip", ["-p", path, "*.dist-info/METADATA"]).toString() });

function filler(number) {
  const [name, version] = [`filler${number}`, "1.0"];
  const sidecar = `Metadata-Version: 2.1\nName: ${name}\nVersion: ${version}\n`;
  return { name, version, files: [{ ...buildWheel({ name, version }), sidecar }] };
}

export async function* dependents({ runs, wheels, baseline }) {
  if (!baseline) return yield { work: "200 pins, one breaking update", measured: "skipped: it needs --baseline" };
  const real = [...wheels.projects()]
    .filter(([name]) => name !== "werkzeug")
    .slice(0, PINS - 1)
    .map(([name, releases]) => ({
      name,
      version: name === "flask" ? "2.2.2" : releases.at(-1).version,
      files: releases.map(({ path }) => served(path)),
    }));
  const kept = [...real, ...Array.from({ length: PINS - 1 - real.length }, (_, number) => filler(number))];
  const versions = ["2.3.7", "3.0.0"];
  const updated = versions.map((version) => served(wheels.pathOf("werkzeug", version)));
  const index = await startIndex({ files: [...updated, ...kept.flatMap(({ files }) => files)] });
  const pins = kept.map(({ name, version }) => `${name}==${version}\n`).join("");
  const sides = versions.map((version) => ({ "app.py": APP, "requirements.txt": `${pins}werkzeug==${version}\n` }));
  const { root } = checkoutOf(...sides);

  /** A cold run and the warm run after it. */
  function contenders(command, expected) {
    let cache;
    async function run() {
      const env = { WHEELWATCH_INDEX_URL: index.url, WHEELWATCH_OSV_URL: index.osvUrl, WHEELWATCH_DATA_DIR: cache };
      const result = await timed([...command, "review", "--python", "3.10", "--format", "json"], { cwd: root, env });
      if (!result.output().includes(expected)) throw new Error(`the review has no ${expected}`);
      return result;
    }
    return [() => ((cache = scratchFolder()), run()), run];
  }

  try {
    const [cold, warm, theirCold, theirWarm] = await sideBySide(runs, [
      ...contenders(ours(), "breaks-dependent"),
      ...contenders([process.execPath, baseline], "werkzeug"),
    ]);
    yield ratioRow("200 pins, one breaking update, cold", "the baseline", [cold, theirCold], 3);
    yield ratioRow("the same, warm", "the baseline", [warm, theirWarm], 1.3);
  } finally {
    await index.close();
  }
}
