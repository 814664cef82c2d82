import type { Catalog } from "../../index/catalog.js";
import type { PackageReview } from "../../model/review.js";
import { addToReview } from "./result.js";
import type { Draft } from "./review-package.js";

export const ADVISORIES_SKIPPED = {
  what: "advisories",
  why: "the name of a package from a private or other index is not sent to a public service",
  byChoice: true,
} as const;

/** Looks up the advisories of all public packages in one batch. A private package's name is never sent. */
export async function addAdvisories(drafts: readonly Draft[], catalog: Catalog): Promise<PackageReview[]> {
  const asked = drafts.flatMap(({ review, isPublic }) => {
    const { name, from, to } = review;
    return isPublic && to ? { review, question: { name, from: from?.version ?? null, to: to.version } } : [];
  });
  const answers = asked.length > 0 ? await catalog.advisories(asked.map(({ question }) => question)) : [];
  const byReview = new Map(asked.map(({ review }, index) => [review, answers[index]]));
  return drafts.map(({ review }) => {
    const wasRead = review.outcome === "compared" || review.outcome === "added";
    return addToReview(review, byReview.get(review) ?? { notChecked: wasRead ? [ADVISORIES_SKIPPED] : [] });
  });
}
