import type { MetadataChange, PackageReview } from "../../model/review.js";

/** A requirement that only an extra brings in. */
export function isOptional({ field, from, to }: MetadataChange): boolean {
  return field === "Requires-Dist" && [from, to].every((side) => side === null || /\bextra ?==/.test(side));
}

/** Each change as the lines of a diff, with those of extras last. */
export function metadataListing({ metadata }: PackageReview): string[][] {
  return metadata
    .toSorted((a, b) => Number(isOptional(a)) - Number(isOptional(b)))
    .map(({ field, from, to }) => [
      ...(from === null ? [] : [`- ${field}: ${from}`]),
      ...(to === null ? [] : [`+ ${field}: ${to}`]),
    ]);
}
