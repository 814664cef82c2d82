import type { Member } from "../../model/distribution.js";
import type { NotChecked } from "../../model/finding.js";
import { limit, pastLimit } from "../../model/limits.js";
import type { RuleId } from "../../model/rules.js";
import { quoteSome } from "../../model/text.js";
import { kindOf } from "./file-kinds.js";
import type { Scan } from "./scan.js";

const TEXT_RULES: readonly RuleId[] = ["encoded-blob", "off-screen-code", "invisible-characters"];
const BYTE_RULES: readonly RuleId[] = ["disguised-binary", "new-executable", "record-mismatch", ...TEXT_RULES];

/** The rules that could not be applied because a member's content was not available. */
export function unreadMembers({ changed, new: { partial } }: Scan): NotChecked[] {
  const members = [...changed.keys()];
  const unfetched = partial ? members.filter((member) => member.head() === null) : [];
  const oversized = members.filter((member) => member.size > limit("memberBytes") && mayBeText(member));
  const gaps = [
    ...gap(BYTE_RULES, unfetched, "the wheel was read by ranges, which leaves out large binaries").map(asRanged),
    ...gap(TEXT_RULES, oversized, pastLimit("memberBytes")),
  ];
  if (!partial) return gaps;
  const what = `${named(["header-mismatch", "hidden-entries", "record-mismatch"])} on members that were not fetched`;
  return [
    ...gaps,
    asRanged({ what, why: "the wheel was read by ranges, so the zip directory's word is taken for them" }),
  ];
}

function asRanged(unread: NotChecked): NotChecked {
  return { ...unread, ranged: true };
}

function mayBeText(member: Member): boolean {
  const head = member.head();
  return head !== null && (kindOf(member) !== "other" || !head.includes(0));
}

function gap(rules: readonly RuleId[], members: readonly Member[], why: string): NotChecked[] {
  return members.length === 0
    ? []
    : [{ what: `${named(rules)} on ${quoteSome(members.map(({ path }) => path))}`, why }];
}

function named(rules: readonly RuleId[]): string {
  return `the rules ${quoteSome(rules, rules.length)}`;
}
