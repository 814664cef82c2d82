import type { ReportLinks } from "../../model/links.js";
import type { PackageReview, Review } from "../../model/review.js";
import { quote, shorten } from "../../model/text.js";
import { needsLook } from "../../model/verdict.js";
import { versionText } from "../wording/figures.js";
import { alertNotices, findingNotices, type Notice } from "../wording/findings.js";
import { type Block, shared } from "./budget.js";
import { bullets, leftOut, paragraph, titled } from "./elements.js";
import { code, inline } from "./escape.js";
import { ICONS } from "./overview.js";

const MOST_NOTICES = 10;
const MOST_USES = 4;
const EVIDENCE_LENGTH = 160;
const LEAST_BYTES = 500;

/** Findings that belong to no one package. */
export function reviewFindings({ findings }: Review): Block {
  const show = (notice: Notice) =>
    (notice.severity === "info" ? "" : `${ICONS[notice.severity]} `) + noticeItem(notice);
  return bullets(findingNotices(findings), { show, most: MOST_NOTICES, noun: "finding" });
}

/** What needs a look in each package. None of it is folded. */
export function packageAlerts(packages: readonly PackageReview[], links: ReportLinks): Block {
  const sections = packages.filter(needsLook).map((pkg) => {
    const version = (pkg.to ?? pkg.from)?.version;
    const title = inline([quote(pkg.name), version === undefined ? "" : ` ${versionText(version)}`]);
    const list = bullets(alertNotices(pkg, links, MOST_USES), {
      show: noticeItem,
      most: MOST_NOTICES,
      noun: "finding",
    });
    return titled(title, list);
  });
  return shared(sections, LEAST_BYTES, (count) => paragraph(`The findings of ${leftOut(count, "package")}`));
}

/** The rule's id is what a reader needs to look it up, or to silence it. */
function noticeItem({ rule, line, evidence }: Notice): string {
  const id = rule === "breaks-usage" ? "" : ` *(${rule})*`;
  return inline(line) + id + (evidence ? `<br>${code(shorten(evidence, EVIDENCE_LENGTH))}` : "");
}
