import { z } from "zod";
import { RULES, type RuleId } from "../model/rules.js";
import { PLATFORM_TAG, PYTHON_TARGET } from "../model/settings.js";
import { versionSpecifier } from "./ignoring.js";

/** Each is tried on every path of the repository. */
const MOST_GLOBS = 500;

const globs = z.array(z.string().min(1).max(200)).max(MOST_GLOBS);

const ruleIds = Object.keys(RULES).filter((id): id is RuleId => id in RULES);

const findingIgnore = z.strictObject({
  rule: z.enum(ruleIds, "expected the id of a rule, as docs/rules.md lists them"),
  package: z.string().min(1).optional().describe("Only for this package."),
  version: z
    .string()
    .refine((text) => versionSpecifier(text) !== null, "expected a version or a specifier, such as 1.4.2 or <2")
    .optional()
    .describe("Only for this new version, or for those that match this specifier."),
  reason: z.string("expected a reason").trim().min(1, "expected a reason").describe("Shown beside the finding."),
});

/** The source of schemas/settings.schema.json. */
export const settingsSchema = z
  .strictObject({
    comment: z
      .enum(["always", "attention"])
      .describe("With `attention`, a comment is started only when something needs a look or could not be compared."),
    "fail-on": z.enum(["high", "medium", "never"]).describe("The severity from which the check run fails."),
    impact: z.boolean().describe("Whether the repository's Python files are searched for uses of what broke."),
    target: z
      .strictObject({
        python: z.string().regex(PYTHON_TARGET, "expected a Python version, such as 3.12"),
        platform: z.string().regex(PLATFORM_TAG, "expected a platform tag, such as manylinux_2_28_x86_64"),
      })
      .partial()
      .describe("The environment for which wheels are chosen."),
    ignore: z
      .strictObject({
        packages: globs.describe("Names or globs of packages that are not reviewed."),
        paths: globs.describe("Globs of the repository's files and folders that are not read."),
        findings: z.array(findingIgnore).describe("Findings that no longer need a look."),
      })
      .partial(),
  })
  .partial()
  .meta({ title: "Wheelwatch settings", description: "The file .github/wheelwatch.yml on the default branch." });
