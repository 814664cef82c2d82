import { groupBy } from "../../model/group.js";
import type { MetadataChange } from "../../model/review.js";
import { byText } from "../../model/text.js";
import { evaluateMarker, markerExtras, markerKey } from "../../python/marker.js";
import { formatRequirement, parseLegacyRequirement, type Requirement } from "../../python/requirement.js";
import { specifierKey } from "../../python/specifier.js";

interface Line {
  readonly text: string;
  /** From the strictest sense of "the same requirement" to the loosest. Lines equal in the first are no change. */
  readonly keys: readonly [string, string, string];
}

export function requirementChanges(old: readonly string[], next: readonly string[]): MetadataChange[] {
  let [before, after] = [linesOf(old), linesOf(next)];
  const rows: { order: string; from: string | null; to: string | null }[] = [];
  for (const sense of [0, 1, 2] as const) {
    const waiting = groupBy(before.toReversed(), ({ keys }) => keys[sense]);
    after = after.filter(({ text, keys }) => {
      const match = waiting.get(keys[sense])?.pop();
      if (match && sense > 0) rows.push({ order: keys[2], from: match.text, to: text });
      return !match;
    });
    before = [...waiting.values()].flat();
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
    // What no extra asks for sorts first.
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

/** The names that an install may bring along, when it asks for these extras. */
export function dependencyNames(texts: readonly string[] | null | undefined, extras: readonly string[] = []): string[] {
  const needed = parseRequirements(texts).filter(
    ({ marker }) => !marker || ["", ...extras].some((extra) => evaluateMarker(marker, { extra }) !== false),
  );
  return [...new Set(needed.map(({ name }) => name))].sort(byText);
}
