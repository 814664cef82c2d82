import { findBumps } from "../../bumps/find-bumps.js";
import type { Bumps } from "../../model/bumps.js";
import { globMatcher } from "../../review/glob.js";
import { parseInThisThread } from "../../review/parsing.js";
import { mistakesIn } from "../../review/settings.js";
import { openCheckout } from "../git/checkout.js";
import type { Format, ReportOptions, Revisions } from "../options.js";
import { printAs, terminalOptions } from "../output.js";

export async function bumps(options: Revisions & ReportOptions): Promise<void> {
  const { change, settings } = await openCheckout(options);
  const found = await findBumps(change, globMatcher(settings.ignorePaths), parseInThisThread);
  const notChecked = [...mistakesIn(settings), ...found.notChecked];
  await printAs(options.format, await render({ ...found, notChecked }, options.format));
}

async function render(found: Bumps, format: Format): Promise<string> {
  if (format === "json") return (await import("../../report/json.js")).bumpsJson(found);
  const { renderBumpsMarkdown, renderBumpsText } = await import("../../report/bumps.js");
  return format === "markdown" ? renderBumpsMarkdown(found) : renderBumpsText(found, terminalOptions());
}
