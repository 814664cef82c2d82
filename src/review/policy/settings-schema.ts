import { z } from "zod";
import { RULES, type RuleId } from "../../model/rules.js";
import { PLATFORM_TAG, PYTHON_TARGET, UNSCANNED } from "../../model/settings.js";
import { versionSpecifier } from "./ignoring.js";

/** The number of globs is limited because each is tried on every path of the repository. */
const MAX_GLOBS = 500;

const glob = z.string().min(1).max(200);
const until = z.iso
  .date("expected a date, such as 2030-01-31")
  .optional()
  .describe("The last day on which the entry holds, in UTC.");

/** Each item is a glob, or a map with a glob and an optional expiry date. */
function globs<Shape extends z.ZodRawShape>(shape: Shape) {
  const expected = `expected a glob, or a map of \`${Object.keys(shape).join()}\` and an \`until\` date`;
  const entry = z.strictObject({ ...shape, until, reason: z.string().optional() });
  return z.array(z.union([glob, entry], expected)).max(MAX_GLOBS);
}

const ruleIds = Object.keys(RULES).filter((id): id is RuleId => id in RULES);

const findingIgnore = z.strictObject({
  rule: z.enum([...ruleIds, UNSCANNED], "expected the id of a rule, as docs/rules.md lists them"),
  package: z.string().min(1).optional().describe("Only for this package."),
  version: z
    .string()
    .refine((text) => versionSpecifier(text) !== null, "expected a version or a specifier, such as 1.4.2 or <2")
    .optional()
    .describe("Only for this new version, or for those that match this specifier."),
  name: z.string().min(1).optional().describe("Only for uses of this dotted name, or for this dependent package."),
  path: z
    .string()
    .min(1)
    .max(1000)
    .optional()
    .describe("Only for uses in these files, or for a finding at this path of the release."),
  until,
  reason: z.string("expected a reason").trim().min(1, "expected a reason").describe("Shown beside the finding."),
});

const target = z.strictObject({
  python: z.string().regex(PYTHON_TARGET, "expected a Python version, such as 3.12"),
  platform: z.string().regex(PLATFORM_TAG, "expected a platform tag, such as manylinux_2_28_x86_64"),
});

const ignore = z.strictObject({
  packages: globs({ package: glob }).describe("Names or globs of packages that are not reviewed."),
  paths: globs({ path: glob }).describe("Globs of the repository's files and folders that are not read."),
  findings: z.array(findingIgnore).describe("Findings that no longer need a look."),
});

/** The source of schemas/settings.schema.json. */
export const settingsSchema = z
  .strictObject({
    comment: z
      .enum(["always", "attention"])
      .describe("With `attention`, a comment is started only when something needs a look or could not be compared."),
    "fail-on": z.enum(["high", "medium", "never"]).describe("The severity from which the check run fails."),
    impact: z.boolean().describe("Whether the repository's Python files are searched for uses of what broke."),
    "min-age": z
      .int("expected a whole number of days, such as 7")
      .min(0)
      .max(365)
      .describe("A release younger than this many days is a high finding, until it is old enough."),
    target: target.partial().describe("The environment for which wheels are chosen."),
    ignore: ignore.partial(),
  })
  .partial()
  .meta({ title: "Wheelwatch settings", description: "The file .github/wheelwatch.yml on the default branch." });

/** The keys that the map at this place may have. */
export function keysAt(place: readonly string[]): string[] {
  const maps: Record<string, z.ZodObject> = { "": settingsSchema, target, ignore, "ignore.findings": findingIgnore };
  return Object.keys(maps[place.join(".")]?.shape ?? {});
}
