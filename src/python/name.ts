/** The normalised name of a project or an extra (PEP 503, PEP 685). */
export function normalizeName(name: string): string {
  return name.replaceAll(/[-_.]+/g, "-").toLowerCase();
}

/** Whether PEP 508 allows this as a project's name. */
export function isValidName(name: string): boolean {
  return /^[a-z0-9](?:[\w.-]*[a-z0-9])?$/i.test(name);
}
