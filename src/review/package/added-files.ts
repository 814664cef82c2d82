import type { RemoteFile } from "../../index/catalog.js";
import type { LockedFile, Pin } from "../../model/bumps.js";
import { plural, quote } from "../../model/text.js";
import { gapFrom, addToReview } from "./result.js";
import {
  type Draft,
  type ReviewContext,
  reviewPackage,
  type Subject,
  targetOf,
  type PackageLimiters,
  unreviewed,
} from "./review-package.js";

const WHAT = "the files that its pin now accepts";
const UNLISTED = { what: WHAT, why: "the index lists no such file for this version" };

/**
 * A pin that keeps its version and accepts one more file can install other code. So the added file that is nearest to
 * the target is compared with one that was accepted before, like any update.
 */
export async function reviewAddedFiles(
  subject: Subject,
  context: ReviewContext,
  limiters: PackageLimiters,
): Promise<Draft> {
  const { name, from, to } = subject;
  if (!from || !to) return reviewPackage(subject, context, limiters);
  const request = { name, from, to: onlyAdded(from, to), target: targetOf(subject, context), filesOnly: true };
  try {
    const choice = await limiters.toResolve(() => context.catalog.resolve(request), context.signal);
    if (choice.outcome === "failed") return unreviewed(subject, choice.notChecked[0] ?? UNLISTED);
    // When the index lists none of the added files, `resolve` picks some other file, which must not be reviewed.
    const isAdded =
      choice.from?.filename !== choice.to.filename && request.to.files.some((file) => isFile(file, choice.to));
    if (!choice.from || !isAdded) return unreviewed(subject, UNLISTED);

    const filenames = { from: choice.from.filename, to: choice.to.filename };
    const draft = await reviewPackage({ ...subject, filenames }, context, limiters);
    const others = request.to.files.length - 1;
    const note =
      `The version is unchanged. The pin now also accepts ${quote(filenames.to)}, which is compared with ` +
      `${quote(filenames.from)}${others > 0 ? `; ${plural(others, "more added file")} went unread` : ""}.`;
    return { ...draft, review: addToReview(draft.review, { notes: [note] }) };
  } catch (error) {
    context.signal?.throwIfAborted();
    return unreviewed(subject, gapFrom(WHAT, error));
  }
}

function onlyAdded(from: Pin, to: Pin): Pin {
  const known = new Set(from.files.flatMap(identitiesOf));
  return { ...to, files: to.files.filter((file) => !identitiesOf(file).some((identity) => known.has(identity))) };
}

function identitiesOf({ filename, hashes }: LockedFile): string[] {
  return filename === undefined ? Object.values(hashes) : [filename, ...Object.values(hashes)];
}

function isFile(locked: LockedFile, { filename, stated }: RemoteFile): boolean {
  const listed = stated.filter(({ by }) => by === "index").flatMap(({ digests }) => digests.map(({ hex }) => hex));
  return identitiesOf(locked).some((identity) => identity === filename || listed.includes(identity));
}
