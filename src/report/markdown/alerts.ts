// Renders the findings that need a look. Findings are never put in a collapsed section.
import type { ReportLinks } from "../../model/links.js";
import type { PackageReview, Review } from "../../model/review.js";
import { shorten } from "../../model/text.js";
import { acceptanceYaml, type Gate } from "../acceptance.js";
import { editsPatch } from "../unified/patch.js";
import { REVIEW_COMMAND } from "../wording/command.js";
import { counted } from "../wording/figures.js";
import { alertSections, findingNotices, type Notice, type Section } from "../wording/findings.js";
import { isAbridged } from "../wording/line.js";
import { atMost, type Block, byPriority, firstOf, fixed, NOTHING, optional, upTo } from "./budget.js";
import { bullets, collapsible, underBoldLabel, leftOut, paragraph } from "./elements.js";
import { code, diffFence, fence, htmlCode, inline } from "./escape.js";
import { ICONS } from "./overview.js";

const MAX_NOTICES = 10;
const EVIDENCE_LENGTH = 160;
const MAX_EDITS = 60;
const MAX_EDIT_BYTES = 6_000;
const LISTS_ALL = `${code(REVIEW_COMMAND)} lists them all`;

/** The findings that do not belong to a single package. */
export function reviewFindings({ findings }: Review): Block {
  const show = (notice: Notice) =>
    (notice.severity === "info" ? "" : `${ICONS[notice.severity]} `) + noticeItem(notice, true);
  return bullets(findingNotices(findings), { show, most: MAX_NOTICES, noun: "finding" });
}

export function packageAlerts(pkg: PackageReview, links: ReportLinks): Block {
  return byPriority(alertSections(pkg, links).map((section, index) => [index, sectionOf(section)]));
}

/** In a grouped update the package already has a heading, so its findings form one list without section titles. */
export function packageAlertList(pkg: PackageReview, links: ReportLinks): Block {
  // If the list will be cut, the first finding of every section goes to the front.
  const sections = alertSections(pkg, links).map(({ notices }) => notices);
  const isCut = sections.flat().length > MAX_NOTICES;
  const notices = isCut
    ? [...sections.flatMap((some) => some.slice(0, 1)), ...sections.flatMap((some) => some.slice(1))]
    : sections.flat();
  const show = (notice: Notice) => noticeItem(notice, true) + (isAbridged(notice.line) ? ` ${LISTS_ALL}.` : "");
  return bullets(notices, { show, most: MAX_NOTICES, noun: "finding" });
}

/** A reader needs the rule's id to look it up or ignore it. A section with a single rule shows the id only once. */
function sectionOf({ title, rule, notices }: Section): Block {
  const show = (notice: Notice) => noticeItem(notice, rule === undefined);
  const list = bullets(notices, { show, most: MAX_NOTICES, noun: rule ? "cause" : "finding" });
  const isCut = notices.length <= MAX_NOTICES && notices.some(({ line }) => isAbridged(line));
  const aside = (rule ? ` *(${rule})*` : "") + (isCut ? ` · ${LISTS_ALL}` : "");
  return underBoldLabel(title, list, aside);
}

function noticeItem({ rule, line, evidence }: Notice, withRule: boolean): string {
  const id = withRule ? ` *(${rule})*` : "";
  return inline(line) + id + (evidence ? `<br>${code(shorten(evidence, EVIDENCE_LENGTH))}` : "");
}

/** GitHub allows suggestions only on lines that the pull request changes, so the edits are shown as a patch. */
export function editsDetails({ edits }: PackageReview): Block {
  if (edits.length === 0) return NOTHING;
  const patch = upTo(Math.min(edits.length, MAX_EDITS), (count) => {
    const rest =
      count < edits.length ? paragraph(leftOut(edits.length - count, "more edit", "wheelwatch fix --dry-run")) : "";
    return count > 0 ? diffFence(editsPatch(edits.slice(0, count)).slice(0, -1).split("\n")) + rest : "";
  });
  return collapsible(
    `${counted(edits.length, "edit")} that <code>wheelwatch fix</code> makes`,
    atMost(MAX_EDIT_BYTES, patch),
  );
}

/** The settings that would let a failing gate pass. They are shown whole or not at all, since a part would not work. */
export function acceptanceDetails(review: Review, gate: Gate | undefined): Block {
  const yaml = gate ? acceptanceYaml(review, gate.level) : "";
  if (!gate || yaml === "") return NOTHING;
  const summary = `This fails the check. To accept it, add this to ${htmlCode(gate.path)} on the default branch`;
  const whole = () => fixed(fence("yaml", yaml.trimEnd().split("\n")));
  const command = code(`${REVIEW_COMMAND} --fail-on ${gate.level}`);
  const instead = fixed(paragraph(`This fails the check. ${command} prints the settings that would accept it.`));
  return optional(() => firstOf(collapsible(summary, whole()), instead));
}
