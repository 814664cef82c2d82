// Finds class members whose names are distinctive enough to identify them without knowing the object's type.
import type { ApiChange } from "../model/api.js";
import { lastName, parentName } from "../python/syntax/imports.js";

/** A distinctive name has at least two words, as in `cookie_jar` or `getChildren`. */
export function isDistinctive(name: string): boolean {
  return /^(?=\w{7})_?[a-z]+(?:_[a-z]|[A-Z])/.test(name);
}

export function isOfMember({ name }: ApiChange): boolean {
  return /^[A-Z]/.test(lastName(parentName(name)));
}

/** The distinctive members that are gone. A file may use one without importing its package. */
export function lostMembers(changes: readonly ApiChange[]): string[] {
  const removed = changes.filter((change) => change.kind === "removed" && isOfMember(change));
  return removed.map(({ name }) => lastName(name)).filter(isDistinctive);
}

export function distinctiveAttributes(text: string): Set<string> {
  const written = new Set(text.match(/(?<!\bself)\.\w{7,100}/g));
  return new Set([...written].map((attribute) => attribute.slice(1)).filter(isDistinctive));
}
