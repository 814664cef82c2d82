import { WheelwatchError } from "../../model/errors.js";
import { quote } from "../../model/text.js";
import { failsAtLevel } from "../../model/verdict.js";
import { renderFix } from "../../report/fix.js";
import { escapeControls } from "../../report/unified/lines.js";
import { globMatcher } from "../../review/glob.js";
import { planFixes } from "../fix/plan.js";
import { patchOf } from "../fix/patch.js";
import { obstacleTo, writeFixedFile } from "../fix/write.js";
import { openCheckout } from "../git/checkout.js";
import { withoutLogCommands } from "../log-commands.js";
import { type FixOptions, settingsFor } from "../options.js";
import { print, printAs, terminalOptions } from "../output.js";
import { withReviewer } from "../with-reviewer.js";

export async function fix(names: readonly string[], options: FixOptions): Promise<void> {
  const { change, settings, root } = await openCheckout({ base: options.base });
  const { failOn, dryRun: isDryRun = false, path: globs } = options;
  if (!settings.impact) {
    throw new WheelwatchError("usage", `${settings.path} turns off the search for uses, which \`fix\` needs`, {
      remedy: "Take `impact: false` out of it.",
    });
  }
  const isChosen = globs ? globMatcher(globs) : () => true;
  const mending = await withReviewer(options, (reviewer) =>
    planFixes(
      change.head,
      (head) =>
        reviewer.review({
          change: { ...change, head },
          settings: settingsFor(options, settings, names.length > 0),
          only: names.length > 0 ? names : undefined,
          audience: { kind: "local" },
          parts: { patches: false, analysis: true },
        }),
      (path) => (isChosen(path) ? obstacleTo(root, path) : "`--path` does not match the file"),
    ),
  );
  if (failOn && failsAtLevel(mending.review, failOn)) process.exitCode = 1;

  if (isDryRun) {
    const patch = patchOf(mending.files);
    await print(process.stdout.isTTY ? escapeControls(patch.toString()) : patch);
    // Standard output holds the patch alone, so that it can be piped to `git apply`.
    const report = renderFix({ ...mending, isDryRun }, { ...terminalOptions(), colour: false });
    process.stderr.write(withoutLogCommands(report));
    return;
  }
  for (const [index, file] of mending.files.entries()) {
    const why = writeFixedFile(root, file);
    if (why === undefined) continue;
    const written = mending.files.slice(0, index).map(({ path }) => quote(path));
    throw new WheelwatchError("usage", `${quote(file.path)} is left as it was: ${why}`, {
      remedy: `${written.length > 0 ? `Only ${written.join(", ")} changed` : "No file changed"}. Run this again for the rest.`,
    });
  }
  await printAs("text", renderFix({ ...mending, isDryRun }, terminalOptions()));
}
