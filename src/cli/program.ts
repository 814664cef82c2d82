import { readFileSync } from "node:fs";
import { Command, type Option } from "commander";
import { packageFile } from "../model/package-file.js";
import {
  type FixOptions,
  fixOptions,
  formatOption,
  type ReportOptions,
  reportOptions,
  revisionOptions,
  type Revisions,
} from "./options.js";

const EXAMPLES = `
Examples:
  wheelwatch diff requests 2.32.3 2.32.4
  wheelwatch diff requests 2.32.3 latest
  wheelwatch diff old.whl new.whl --format html > diff.html
  wheelwatch review --base main --fail-on medium
  wheelwatch fix --dry-run
  wheelwatch try flask django==5.1.3
  wheelwatch pr 12
  wheelwatch pr octo-org/app#12 --post

Exit status: 0 with a report, 1 when --fail-on is met, 2 with no report.`;

/** The commands and their flags. Each command's code loads only when it runs. */
export function createProgram(): Command {
  const { version, description } = JSON.parse(readFileSync(packageFile("package.json"), "utf8"));
  const program = new Command("wheelwatch")
    .description(`${description}.`)
    .version(version)
    .addHelpText("after", EXAMPLES)
    .configureOutput({ outputError: () => undefined })
    .exitOverride();
  const command = (name: string, summary: string, options: Option[] = []) =>
    options.reduce((each, option) => each.addOption(option), program.command(name).description(summary));

  command("diff", "compare two releases: OLD_FILE NEW_FILE, or NAME OLD_VERSION NEW_VERSION", reportOptions())
    .usage("[options] OLD_FILE NEW_FILE\n       wheelwatch diff [options] NAME OLD_VERSION NEW_VERSION")
    .argument("[releases...]", 'two files, or a name and two versions; a version may be "latest"')
    .action(async (releases: string[], options: ReportOptions) =>
      (await import("./commands/diff.js")).diff(releases, options),
    );

  command("bumps", "list the dependency changes in this git checkout; no network", [
    ...revisionOptions(),
    formatOption(["text", "markdown", "json"]),
  ]).action(async (options: Revisions & ReportOptions) => (await import("./commands/bumps.js")).bumps(options));

  command("review", "review the dependency changes in this git checkout", [...revisionOptions(), ...reportOptions()])
    .argument("[names...]", "only these packages")
    .action(async (names: string[], options: Revisions & ReportOptions) =>
      (await import("./commands/review.js")).review(names, options),
    );

  command("fix", "make the edits that are proved to mend what those changes break", fixOptions())
    .argument("[names...]", "only these packages")
    .action(async (names: string[], options: FixOptions) => (await import("./commands/fix.js")).fix(names, options));

  command("try", "review updates that this git checkout has not taken; no file is changed", reportOptions())
    .argument("[updates...]", "NAME for its latest release, or NAME==VERSION (default: every pin that is behind)")
    .action(async (updates: string[], options: ReportOptions) =>
      (await import("./commands/try.js")).tryUpdates(updates, options),
    );

  command("pr", "review a pull request on GitHub, with GITHUB_TOKEN", reportOptions())
    .argument("<pull-request>", "OWNER/REPO#NUMBER, its URL, or inside a checkout its number")
    .argument("[names...]", "only these packages")
    .option("--post", "write the review as a comment")
    .action(async (reference: string, names: string[], options: ReportOptions) =>
      (await import("./commands/pr.js")).pr(reference, names, options),
    );

  command("serve", "run the GitHub App, with a worker inside").action(async () =>
    (await import("../service/serve.js")).serve(process.env),
  );

  command("worker", "run a worker alone, on the queue at WHEELWATCH_QUEUE_URL").action(async () =>
    (await import("../service/serve.js")).work(process.env),
  );

  return program;
}
