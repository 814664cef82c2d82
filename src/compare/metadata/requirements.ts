import { groupBy } from "../../model/group.js";
import type { MetadataChange } from "../../model/review.js";
import { byText } from "../../model/text.js";
import { evaluateMarker, markerExtras, markerKey } from "../../python/marker.js";
import { formatRequirement, parseLegacyRequirement, type Requirement } from "../../python/requirement.js";
import { specifierKey } from "../../python/specifier.js";

interface Line {
  readonly text: string;
  /** Keys for matching requirements, from strictest to loosest. Lines with the same first key are unchanged. */
  readonly keys: readonly [string, string, string];
}

export function requirementChanges(old: readonly string[], next: readonly string[]): MetadataChange[] {
  let [before, after] = [linesOf(old), linesOf(next)];
  const rows: { order: string; from: string | null; to: string | null }[] = [];
  for (const level of [0, 1, 2] as const) {
    const unmatched = groupBy(before.toReversed(), ({ keys }) => keys[level]);
    after = after.filter(({ text, keys }) => {
      const match = unmatched.get(keys[level])?.pop();
      if (match && level > 0) rows.push({ order: keys[2], from: match.text, to: text });
      return !match;
    });
    before = [...unmatched.values()].flat();
  }
  for (const { text, keys } of after) rows.push({ order: keys[2], from: null, to: text });
  for (const { text, keys } of before) rows.push({ order: keys[2], from: text, to: null });
  return rows.sort((a, b) => byText(a.order, b.order)).map(({ from, to }) => ({ field: "Requires-Dist", from, to }));
}

function linesOf(texts: readonly string[]): Line[] {
  const lines = texts.map((text): Line => {
    const requirement = parseLegacyRequirement(text);
    if (!requirement) return { text, keys: [text, text, text] };
    const { name, extras, specifier, url, marker } = requirement;
    // Requirements that belong to no extra sort first.
    const purpose = `${marker ? markerExtras(marker).toSorted(byText).join() : ""} ${name}`;
    const condition = `${purpose};${marker ? markerKey(marker) : ""}`;
    const whole = `${condition}[${extras.join()}]${url ?? specifierKey(specifier)}`;
    return { text: formatRequirement(requirement), keys: [whole, condition, purpose] };
  });
  return [...new Map(lines.map((line) => [line.keys[0], line])).values()];
}

export function parseRequirements(texts: readonly string[] | null | undefined): Requirement[] {
  return (texts ?? []).flatMap((text) => parseLegacyRequirement(text) ?? []);
}

/** The names of the dependencies that may be installed when these extras are requested. */
export function dependencyNames(texts: readonly string[] | null | undefined, extras: readonly string[] = []): string[] {
  const needed = parseRequirements(texts).filter(
    ({ marker }) => !marker || ["", ...extras].some((extra) => evaluateMarker(marker, { extra }) !== false),
  );
  return [...new Set(needed.map(({ name }) => name))].sort(byText);
}
