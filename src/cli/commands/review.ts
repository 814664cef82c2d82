import { openCheckout } from "../git/checkout.js";
import { partsFor, type ReportOptions, type Revisions, settingsFor } from "../options.js";
import { printReview } from "../output.js";
import { withReviewer } from "../with-reviewer.js";

export async function review(names: readonly string[], options: Revisions & ReportOptions): Promise<void> {
  const { change, settings } = await openCheckout(options);
  const result = await withReviewer(options, (reviewer) =>
    reviewer.review({
      change,
      settings: settingsFor(options, settings, names.length > 0),
      only: names.length > 0 ? names : undefined,
      audience: { kind: "local" },
      parts: partsFor(options),
    }),
  );
  await printReview(result, { ...options, settingsPath: settings.path });
}
