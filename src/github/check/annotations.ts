import type { Location } from "../../model/bumps.js";
import type { PackageReview, Review } from "../../model/review.js";
import type { FailLevel } from "../../model/settings.js";
import { plural, type Sentence, shorten } from "../../model/text.js";
import { meetsLevel } from "../../model/verdict.js";
import { visible } from "../../report/visible.js";
import { breakText } from "../../report/wording/api.js";
import { updateText } from "../../report/wording/figures.js";
import { alertOf, rankPackages } from "../../report/wording/rank.js";
import type { Annotation } from "./runs.js";

const TITLE_LENGTH = 255;
/** Together with `MAX_SENTENCES`, this keeps a message well under GitHub's limit of 64 kB. */
const SENTENCE_LENGTH = 1_000;
const MAX_SENTENCES = 10;

/**
 * Annotates the pins that need attention, then each source line that uses something that broke. An update that needs no
 * attention gets no annotations.
 */
export function annotationsOf(review: Review, failOn: FailLevel | null): Annotation[] {
  // A removed package's line is not in this commit.
  const flagged = rankPackages(review.packages).filter((pkg) => pkg.to && alertOf(pkg));
  const levelOf = ({ outcome, findings }: PackageReview): Annotation["annotation_level"] =>
    failOn && (outcome === "failed" || findings.some((finding) => meetsLevel(finding, failOn))) ? "failure" : "warning";

  const pins = flagged.flatMap((pkg) => {
    const note = { annotation_level: levelOf(pkg), title: titleOf(pkg), message: messageOf(concernsOf(pkg)) };
    return pkg.locations.map((location) => ({ ...placeOf(location), ...note }));
  });
  const uses = flagged.flatMap((pkg) => {
    // If the repository ignores the finding, its lines are not annotated either.
    const findings = pkg.findings.filter(({ rule }) => rule === "breaks-usage");
    if (findings.length === 0) return [];
    const note = { annotation_level: levelOf({ ...pkg, findings }), title: titleOf(pkg) };
    return pkg.impact.map((use) => ({ ...placeOf(use), ...note, message: messageOf([breakText([use])]) }));
  });
  return [...pins, ...uses];
}

function placeOf({ file, line = 1 }: Location): Pick<Annotation, "path" | "start_line" | "end_line"> {
  return { path: file, start_line: line, end_line: line };
}

function titleOf(pkg: PackageReview): string {
  return shorten(visible(`${pkg.name} ${updateText(pkg)}`), TITLE_LENGTH);
}

function concernsOf({ findings, outcome, notChecked: [cause] }: PackageReview): Sentence[] {
  const alerts = findings.filter(({ severity }) => severity !== "info").map(({ message }) => message);
  return outcome === "failed" ? [...alerts, `Could not be compared${cause ? `: ${cause.why}` : ""}.`] : alerts;
}

/** GitHub shows a message as plain text. */
function messageOf(sentences: readonly Sentence[]): string {
  const lines = sentences.slice(0, MAX_SENTENCES).map((sentence) => shorten(visible(sentence), SENTENCE_LENGTH));
  const more = sentences.length - lines.length;
  return [...lines, ...(more > 0 ? [`And ${plural(more, "more finding")}.`] : [])].join("\n");
}
