// Reads a GitHub Actions step's inputs, and writes its outputs, summary and annotations.
import { appendFileSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import type { Annotation } from "../github/check/runs.js";
import { idSchema, nameSchema, shaSchema } from "../github/ids.js";
import { type EventHead, eventHeadIn } from "../github/lag.js";
import type { Environment } from "../index/proxy.js";
import { WheelwatchError } from "../model/errors.js";
import { parseJson } from "../model/json.js";
import type { FailLevel } from "../model/settings.js";
import { quote } from "../model/text.js";
import { visible } from "../report/visible.js";

/** The runner shows at most this many annotations of each level for a step. */
const MAX_ANNOTATIONS = 10;

const placeSchema = z.object({ repository: z.object({ name: nameSchema, owner: z.object({ login: nameSchema }) }) });
const subjectSchema = z.union([
  // The head comes from the event, since GITHUB_SHA is a test merge commit.
  z
    .object({ pull_request: z.object({ number: idSchema, head: z.object({ sha: shaSchema }) }) })
    .transform(({ pull_request: { number, head } }) => ({ kind: "pull" as const, number, sha: head.sha })),
  z
    .object({ merge_group: z.object({ head_sha: shaSchema, base_sha: shaSchema }) })
    .transform(({ merge_group: group }) => ({
      kind: "merge-group" as const,
      sha: group.head_sha,
      baseSha: group.base_sha,
    })),
]);

export type Trigger = z.infer<typeof subjectSchema> & {
  readonly owner: string;
  readonly repo: string;
  readonly seen: EventHead | undefined;
};

export function readTrigger({ GITHUB_EVENT_PATH: path, GITHUB_EVENT_NAME: name = "" }: Environment): Trigger {
  const event = path && parseJson(readFileSync(path, "utf8"));
  const repository = placeSchema.safeParse(event).data?.repository;
  const subject = subjectSchema.safeParse(event).data;
  if (repository && subject)
    return { ...subject, owner: repository.owner.login, repo: repository.name, seen: eventHeadIn(event) };
  throw new WheelwatchError("usage", `the event ${quote(name)} names no pull request`, {
    remedy: "Run the action on pull_request or merge_group.",
  });
}

/** Null for `never`, and undefined when the repository's settings decide. */
export function readFailOn(env: Environment): FailLevel | null | undefined {
  const input = env.INPUT_FAIL_ON?.trim();
  if (!input) return undefined;
  if (input === "high" || input === "medium") return input;
  if (input === "never") return null;
  throw new WheelwatchError("usage", `fail-on is ${quote(input)}`, { remedy: "Set it to high, medium or never." });
}

export function writeSummary({ GITHUB_STEP_SUMMARY: path }: Environment, markdown: string): void {
  if (path) appendFileSync(path, markdown);
}

/** Values need no escaping, since each is a fixed word or a path in the runner's own folder, with no line break. */
export function setOutputs({ GITHUB_OUTPUT: path }: Environment, outputs: Record<string, string>): void {
  const lines = Object.entries(outputs).map(([name, value]) => `${name}=${value}\n`);
  if (path) appendFileSync(path, lines.join(""));
}

/** Writes a file outside the workspace, for later steps of the job, and gives its path. */
export function saveFile({ RUNNER_TEMP }: Environment, name: string, content: string): string {
  const path = join(mkdtempSync(join(RUNNER_TEMP || tmpdir(), "wheelwatch-")), name);
  writeFileSync(path, content);
  return path;
}

export function annotate(annotations: readonly Annotation[]): void {
  for (const [level, command] of [
    ["failure", "error"],
    ["warning", "warning"],
  ] as const) {
    const shown = annotations.filter(({ annotation_level }) => annotation_level === level).slice(0, MAX_ANNOTATIONS);
    for (const { path, start_line, title, message } of shown)
      printWorkflowCommand(command, message, { file: path, line: start_line, title });
  }
}

/**
 * The runner executes commands that it finds in a step's output. So untrusted text is printed only as the escaped
 * argument of our own command, where it can neither start a line nor add a property.
 */
export function printWorkflowCommand(
  command: "error" | "warning" | "notice",
  message: string,
  properties: Record<string, string | number> = {},
): void {
  const list = Object.entries(properties).map(([name, value]) => `${name}=${escape(String(value), /[%\r\n:,]/g)}`);
  process.stdout.write(`::${command}${list.length > 0 ? " " : ""}${list.join(",")}::${escape(message, /[%\r\n]/g)}\n`);
}

/** The runner decodes line breaks. Other control characters would reach the log as they are. */
function escape(text: string, marks: RegExp): string {
  return text.replaceAll(/[^\r\n]+/g, visible).replaceAll(marks, encodeURIComponent);
}
