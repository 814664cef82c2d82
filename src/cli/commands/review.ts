import { openCheckout } from "../git/checkout.js";
import { partsFor, type ReportOptions, type Revisions, targetFor } from "../options.js";
import { printReview } from "../output.js";
import { withReviewer } from "../with-reviewer.js";

export async function review(options: Revisions & ReportOptions): Promise<void> {
  const { change, settings } = await openCheckout(options);
  const result = await withReviewer(options, (reviewer) =>
    reviewer.review({
      change,
      settings: { ...settings, target: targetFor(options, settings.target) },
      audience: { kind: "local" },
      parts: partsFor(options),
    }),
  );
  await printReview(result, { ...options, settingsPath: settings.path });
}
