import { z } from "zod";
import { parseJson } from "../../model/json.js";
import type { RepositoryApi } from "../api.js";
import { ACCEPT_ACTION } from "../events.js";
import { idSchema, nameSchema, shaSchema } from "../ids.js";

/** Repositories require the check by this name. */
const CHECK_NAME = "Wheelwatch";
/** GitHub keeps at most this many runs with the same name in a check suite. */
const MAX_RUNS = 1_000;

const ACCEPT_BUTTON = {
  identifier: ACCEPT_ACTION,
  label: "Accept findings",
  description: "Pass the check for this commit only",
};

/** The state that a check run stores as JSON in its `external_id`. Unlike a comment, only the app can write that. */
const memoSchema = z.object({
  v: z.literal(1),
  /** The pull request's number, stored because a re-run event from a fork does not include it. */
  pull: idSchema.optional(),
  /** Set for a merge group: the commit that it builds on. */
  base: shaSchema.optional(),
  /** A digest of the results that the run shows. */
  results: z.string(),
  /** Set when it failed: a digest of the findings that failed it. */
  findings: z.string().optional(),
  acceptedBy: nameSchema.optional(),
});

const runSchema = z
  .object({
    id: z.number(),
    external_id: z.string().nullable(),
    output: z.object({ title: z.string().nullable(), summary: z.string().nullable(), annotations_count: z.number() }),
  })
  .transform(({ id, external_id, output }) => ({
    id,
    memo: memoSchema.safeParse(parseJson(external_id ?? "")).data,
    title: output.title ?? "",
    summary: output.summary ?? "",
    annotations: output.annotations_count,
  }));

export type RunState = z.infer<typeof memoSchema>;
export type Run = z.infer<typeof runSchema>;

export interface Annotation {
  readonly path: string;
  readonly start_line: number;
  readonly end_line: number;
  readonly annotation_level: "warning" | "failure";
  readonly title: string;
  readonly message: string;
}

export interface RunContent {
  readonly conclusion: "success" | "neutral" | "failure";
  readonly title: string;
  readonly summary: string;
  readonly memo: RunState;
}

/** The app's check runs on one commit. */
export interface Suite {
  readonly appId: number;
  readonly sha: string;
}

/** Lists the runs newest first. The newest decides the check's result. */
export async function listRuns(api: RepositoryApi, { appId, sha }: Suite): Promise<Run[]> {
  const parameters = { ref: sha, check_name: CHECK_NAME, app_id: appId, filter: "all" as const };
  const runs = await api.list(api.rest.checks.listForRef, parameters, z.array(runSchema), MAX_RUNS);
  return runs.sort((a, b) => b.id - a.id);
}

/** A run is created as already completed, so that a crash cannot leave it pending. */
export function createRun(
  api: RepositoryApi,
  sha: string,
  content: RunContent,
  annotations: readonly Annotation[],
): Promise<Run> {
  const parameters = { ...api.repo, name: CHECK_NAME, head_sha: sha, ...fieldsOf(content, annotations) };
  return api.write(() => api.rest.checks.create(parameters), runSchema);
}

export function rewriteRun(api: RepositoryApi, id: number, content: RunContent): Promise<Run> {
  return update(api, id, fieldsOf(content, []));
}

/** Leaves the conclusion alone, which someone may have just changed by accepting. */
export function appendAnnotations(
  api: RepositoryApi,
  { id, title, summary }: Run,
  annotations: readonly Annotation[],
): Promise<Run> {
  return update(api, id, { output: { title, summary, annotations } });
}

function update(api: RepositoryApi, id: number, fields: object): Promise<Run> {
  return api.write(() => api.rest.checks.update({ ...api.repo, check_run_id: id, ...fields }), runSchema);
}

function fieldsOf({ conclusion, title, summary, memo }: RunContent, annotations: readonly Annotation[]) {
  return {
    status: "completed" as const,
    conclusion,
    external_id: JSON.stringify(memo),
    output: { title, summary, annotations: [...annotations] },
    actions: conclusion === "failure" ? [ACCEPT_BUTTON] : [],
  };
}
