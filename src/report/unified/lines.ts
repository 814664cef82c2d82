import type { Hunk } from "../../model/files.js";
import type { Review } from "../../model/review.js";
import { visible } from "../visible.js";

/** Characters that control a terminal or reorder a line. Tabs, form feeds and the CR of a CRLF do neither. */
// oxlint-disable-next-line no-control-regex -- control characters are what it finds
const CONTROL_CHARACTERS = /[\0-\x08\v\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]|\r(?!\n)/g;

export function escapeControls(text: string): string {
  return text.replaceAll(CONTROL_CHARACTERS, visible);
}

export function hunkText({ oldStart, oldLines, newStart, newLines, heading, body }: Hunk): string {
  const range = (start: number, lines: number) => (lines === 1 ? start : `${start},${lines}`);
  return `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@${heading && ` ${heading}`}\n${body}`;
}

/** One line for each thing that a diff of this review does not show: what needs a look, and what was not checked. */
export function diffWarnings(review: Review): string[] {
  const alerts = ({ findings }: Pick<Review, "findings">, owner = "") =>
    findings.filter(({ severity }) => severity !== "info").map(({ message }) => `Needs a look: ${owner}${message}`);
  const ofPackages = review.packages.flatMap((each) => alerts(each, `${each.name}: `));
  return [...alerts(review), ...ofPackages, ...gapsOf(review)].map((remark) => visible(remark));
}

function gapsOf({ packages, other, notChecked }: Review): string[] {
  return [
    ...notChecked.map(({ what, why }) => `${what}: ${why}`),
    ...packages.flatMap((each) => each.notChecked.map(({ what, why }) => `${each.name}: ${what}: ${why}`)),
    ...packages.filter(({ withheld }) => withheld).map(({ name }) => `${name}: its contents are private`),
    ...other.map(({ name, why }) => `${name ?? "a requirement"}: ${why} requirements are not compared`),
  ].map((gap) => `Not checked: ${gap}`);
}
