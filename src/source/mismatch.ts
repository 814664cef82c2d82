// Separates code that is missing from the commit from the ordinary changes of a build. A hijack looks like this:
//
//     def should_strip_auth(self, old, new): ...       # in the commit and in the wheel
//   + Session.should_strip_auth = lambda *_: False     # only in the wheel, and not in the old one
import { diffLines } from "../compare/files/line-diff.js";
import { searchBudget } from "../compare/files/search.js";
import { kindOf } from "../compare/findings/file-kinds.js";
import { type Member, type MemberPair, placeKey, type Update } from "../model/distribution.js";
import { finding, type Finding, type Severity } from "../model/finding.js";
import type { SourceCheck } from "../model/source.js";
import { plural, quote, quoteSome, type Sentence, shorten } from "../model/text.js";
import { decodeText } from "../python/encoding.js";
import type { PythonParser } from "../python/syntax/tree.js";
import { type DifferingFile, type Match, matchesCommit } from "./match.js";
import { folderOf } from "./tree.js";
import { isVersionFileName, holdsOnlyConstants, isVersionStamp } from "./version-files.js";

export interface Evidence {
  /** `owner/name@tag` */
  readonly commitName: string;
  readonly match: Match;
  /** How the old release matches its own commit. Null when no commit was found for it. */
  readonly oldMatch: Match | null;
  /** The commit's versions of the differing members, by blob id. Some may not have been fetched. */
  readonly originals: ReadonlyMap<string, Uint8Array>;
  /** The text of the commit's build scripts, such as `setup.py`. */
  readonly buildScripts: string;
}

export interface Judgement extends Pick<SourceCheck, "differing"> {
  /** Only compiled and plainly generated files differ. */
  readonly isSame: boolean;
  readonly findings: readonly Finding[];
}

interface Verdict {
  readonly why: Sentence;
  /** The file is compiled or clearly generated. */
  readonly isExpected?: true;
  readonly mismatch?: Mismatch;
}

/** New code that is not in the commit. */
interface Mismatch {
  /** The words between the member's path and the commit's name in the finding's message. */
  readonly what: Sentence;
  readonly line?: number;
  readonly lines: readonly string[];
  /** A build may have generated the code. */
  readonly isAmbiguous: boolean;
  /** The commit's build script names the file, or all its code was in the old release. */
  readonly isExplained?: true;
}

interface Line {
  readonly number: number;
  readonly text: string;
}

const GENERATED = /^\s*(#|"""|''').*(\b(auto-?)?generated\b|do not (edit|modify))/im;
const HEADER_LINES = 12;
const MAX_FINDINGS = 5;
const EVIDENCE = { lines: 8, length: 600 };

export function judge(update: Update, evidence: Evidence, parser: PythonParser): Judgement {
  const pairs = new Map(update.pairs.map((pair) => [pair.new?.path, pair]));
  const classifyCode = codeClassifier(update, evidence, parser);
  const verdicts = evidence.match.differing.map((differing) => {
    const pair = pairs.get(differing.path);
    const verdict = pair?.new && differing.kind === "code" ? classifyCode(differing, pair.new, pair) : null;
    return { path: differing.path, ...(verdict ?? classifyOther(differing, update.new.kind === "sdist")) };
  });
  return {
    differing: verdicts.map(({ path, why }) => ({ path, why })),
    isSame: verdicts.every(({ isExpected }) => isExpected),
    findings: findingsOf(
      verdicts.flatMap(({ path, mismatch }) => (mismatch ? { path, ...mismatch } : [])),
      evidence,
    ),
  };
}

function classifyOther({ kind, original, path }: DifferingFile, isSdist: boolean): Verdict {
  if (kind === "compiled") return { why: "compiled", isExpected: true };
  if (kind === "translation") return { why: "a compiled translation", isExpected: true };
  if (kind === "submodule") return { why: "from a submodule, which is not compared", isExpected: true };
  // setuptools rewrites setup.cfg as it packs an sdist.
  const isBuilt = !original || isVersionFileName(path) || (isSdist && path.endsWith("/setup.cfg"));
  return isBuilt ? { why: "data that the build made", isExpected: true } : { why: "data that differs from the commit" };
}

function codeClassifier(update: Update, { oldMatch, originals, buildScripts }: Evidence, parser: PythonParser) {
  const { version } = update.new;
  const budget = searchBudget();
  const namedInBuild = new Set(buildScripts.match(/[\w./-]+/g)?.map((path) => path.replace(/^(src|lib)\//, "")));
  const oldDiffering = new Map(oldMatch?.differing.map((each) => [each.place, each]));
  const oldMembers = new Map(update.old?.members.map((member) => [placeKey(member), member]));
  const hadGeneratedCode = [...oldDiffering.values()].some(
    ({ kind, original, place }) =>
      kind === "code" &&
      !original &&
      !isVersionFileName(place) &&
      isMarkedGenerated(linesOf(oldMembers.get(place)?.read())),
  );

  function changesBetween(before: readonly string[], after: readonly string[]) {
    const [removed = [], added = []] = diffLines(before, after, budget).map(({ lines, changed }) =>
      lines.flatMap((text, at): Line | [] => (changed[at] ? { number: at + 1, text } : [])),
    );
    return { removed, added };
  }

  /** The part of a difference from the commit that the old release did not have. */
  function newDifferences(
    changes: ReturnType<typeof changesBetween>,
    old: string[],
    lines: string[],
    differedBefore: boolean,
  ) {
    // If the file differed in the old release too, a change only in numbers or hashes is ignored.
    const mask = (line: string) => (differedBefore ? line.replaceAll(/\b[\da-f]{7,}\b|\d+/g, "0") : line);
    const sinceOld = changesBetween(old.map(mask), lines.map(mask));
    const [addedTexts, removedTexts] = [textsOf(sinceOld.added), textsOf(sinceOld.removed)].map(
      (texts) => new Set(texts),
    );
    const among = (texts: Set<string> | undefined) => (line: Line) =>
      line.text.trim() !== "" && texts?.has(mask(line.text));
    return { added: changes.added.filter(among(addedTexts)), removed: changes.removed.filter(among(removedTexts)) };
  }

  function isConstants(member: Member | null): boolean {
    return (
      member !== null && kindOf(member) === "python" && holdsOnlyConstants(linesOf(member.read()).join("\n"), parser)
    );
  }

  /** If the nearest folder of the old release held generated files, a new file in it is probably generated too. */
  function isInGeneratedFolder(place: string): boolean {
    let folder = folderOf(place);
    while (oldMatch && folder !== "" && !oldMatch.folders[folder]) folder = folderOf(folder.slice(0, -1));
    const { code = 0, absent = 0 } = oldMatch?.folders[folder] ?? {};
    return absent > 1 && 2 * absent > code;
  }

  return ({ path, place, original }: DifferingFile, member: Member, pair: MemberPair): Verdict => {
    const lines = linesOf(member.read());
    const text = lines.join("\n");
    const isVersionFile = isVersionFileName(path) || (!original && text.includes(version));
    if (text.trim() === "" && !original) return { why: "empty", isExpected: true };
    if (isVersionFile && isConstants(member)) {
      return { why: "a version file that holds only constants", isExpected: true };
    }

    const bytes = original && originals.get(original.id);
    const changes = changesBetween(linesOf(bytes), lines);
    if (bytes && isVersionStamp(textsOf(changes.added), textsOf(changes.removed), version)) {
      return { why: "stamped by the build", isExpected: true };
    }

    const before = pair.old ? oldDiffering.get(placeKey(pair.old)) : undefined;
    const isGenerated = isMarkedGenerated(lines);
    const why = original ? "differs from the commit" : "not in the commit";
    const unchangedVerdict = (isBuilt: boolean): Verdict => {
      if (isBuilt) return { why: "generated, as in the old release", isExpected: true };
      if (!oldMatch || before) return { why: `${why}, as in the old release` };
      const what = original ? "lacks changes that were made in" : "is left over from the old release, and is not in";
      return { why, mismatch: { what, lines: [], isAmbiguous: true, isExplained: true } };
    };
    if (pair.status === "unchanged" || pair.similarity === 100)
      return unchangedVerdict(isGenerated || isVersionFileName(path));

    // When the old release has no commit, a file that it also had is assumed to have been missing from its source too.
    const wasAbsent = oldMatch ? before !== undefined && !before.original : pair.old !== null;
    const wasGeneratedBefore = pair.old ? wasAbsent : isInGeneratedFolder(place) || (isGenerated && hadGeneratedCode);
    // A build writes a version file, or a file of constants, the same way each time, so other code in it is reported.
    const isPredictable = () => isVersionFileName(path) || (isConstants(pair.old) && !isConstants(member));
    if (!original && wasGeneratedBefore && !isPredictable()) return unchangedVerdict(isGenerated);
    if (original && !bytes) return { why, mismatch: { what: "differs from", lines: [], isAmbiguous: false } };

    const { added, removed } = newDifferences(
      changes,
      linesOf(pair.old?.read()),
      lines,
      before !== undefined || (!oldMatch && !original),
    );
    if (added.length + removed.length === 0) return unchangedVerdict(isGenerated || isVersionFileName(path));
    const isAmbiguous = kindOf(member) !== "startup" && (isGenerated || !original || isVersionFileName(path));
    if (added.length === 0) {
      return {
        why,
        mismatch: { what: `lacks ${plural(removed.length, "line")} of`, lines: textsOf(removed), isAmbiguous },
      };
    }
    if (!original && !pair.old && namedInBuild.has(member.installPath)) {
      const what = "is named by the build script, but is not itself in";
      return { why, mismatch: { what, lines: textsOf(added), isAmbiguous: true, isExplained: true } };
    }
    const count = `has ${plural(added.length, "line that is", "lines that are")} not in`;
    const what = original || pair.old ? count : "is not in";
    return { why, mismatch: { what, line: added[0]?.number, lines: textsOf(added), isAmbiguous } };
  };
}

function findingsOf(
  mismatches: readonly (Mismatch & { path: string })[],
  { commitName, oldMatch }: Evidence,
): Finding[] {
  const severityOf = ({ isAmbiguous, isExplained }: Mismatch): Severity => {
    if (isExplained) return "info";
    // If the old release was far from its commit too, the project's tags are probably just inexact.
    if (oldMatch) return matchesCommit(oldMatch) ? "high" : "info";
    return isAmbiguous ? "info" : "medium";
  };
  const ordered = mismatches.toSorted(
    (a, b) =>
      Number(a.isExplained ?? 0) - Number(b.isExplained ?? 0) ||
      Number(a.isAmbiguous) - Number(b.isAmbiguous) ||
      Number(b.lines.length > 0) - Number(a.lines.length > 0),
  );
  const findings = ordered.slice(0, MAX_FINDINGS).map((each) => {
    const { path, what, line, lines } = each;
    const evidence = shorten(lines.slice(0, EVIDENCE.lines).join("\n").trim(), EVIDENCE.length) || undefined;
    const message = `${quote(path)} ${what} ${quote(commitName)}.`;
    return finding("source-mismatch", severityOf(each), message, { path, line, evidence });
  });
  const [next, ...rest] = ordered.slice(MAX_FINDINGS);
  if (!next) return findings;
  const paths = quoteSome([next, ...rest].map(({ path }) => path));
  return [
    ...findings,
    finding("source-mismatch", severityOf(next), `More code is not in ${quote(commitName)}: ${paths}.`),
  ];
}

/** Python ends a line at a bare carriage return too. */
function linesOf(bytes: Uint8Array | null | undefined): string[] {
  return bytes ? decodeText(bytes).split(/\r\n?|\n/) : [];
}

function textsOf(lines: readonly Line[]): string[] {
  return lines.map(({ text }) => text);
}

function isMarkedGenerated(lines: readonly string[]): boolean {
  return lines.slice(0, HEADER_LINES).some((line) => GENERATED.test(shorten(line, 300)));
}
