import { found, invalid, paged, Refusal } from "./replies.js";
import * as shape from "./shapes.js";

const CONCLUSIONS = ["success", "neutral", "skipped", "failure", "cancelled", "timed_out", "action_required"];
const LEVELS = ["notice", "warning", "failure"];

export const CHECK_ROUTES = [
  ["POST /repos/{owner}/{repo}/check-runs", "checks", create],
  ["GET /repos/{owner}/{repo}/check-runs/{check_run_id}", "checks", (call) => reply(call, runOf(call))],
  ["PATCH /repos/{owner}/{repo}/check-runs/{check_run_id}", "checks", update],
  ["GET /repos/{owner}/{repo}/commits/{ref}/check-runs", "checks", list],
];

const reply = ({ repo }, run) => ({ json: shape.checkRun(repo, run) });
const runOf = ({ repo, params }) => found(repo.checkRuns.find(({ id }) => id === Number(params.check_run_id)));

function create(call) {
  const { github, repo, caller, body } = call;
  if (!caller.appId) throw new Refusal(403, "You must authenticate via a GitHub App.");
  demand(body.name, "name", "name is missing");
  if (!repo.network.commits.has(body.head_sha)) throw new Refusal(422, `No commit found for SHA: ${body.head_sha}`);
  const run = apply({ id: github.nextId(), appId: caller.appId, status: "queued", annotations: [], actions: [] }, body);
  repo.checkRuns.push(run);
  return { status: 201, ...reply(call, run) };
}

function update(call) {
  const run = runOf(call);
  if (run.appId !== call.caller.appId)
    throw new Refusal(403, "Invalid app_id - check run can only be modified by its app.");
  return reply(call, apply(run, call.body));
}

function list({ repo, params, url }) {
  const { sha } = found(repo.resolve(params.ref));
  const { check_name: name, app_id: appId, filter = "latest" } = Object.fromEntries(url.searchParams);
  const all = repo.checkRuns.filter(
    (run) => run.head_sha === sha && run.name === (name ?? run.name) && run.appId === Number(appId ?? run.appId),
  );
  const runs = filter === "all" ? all : [...new Map(all.map((run) => [`${run.appId} ${run.name}`, run])).values()];
  const { json, headers } = paged(url, runs.toReversed(), (run) => shape.checkRun(repo, run));
  return { json: { total_count: runs.length, check_runs: json }, headers };
}

/** Annotations are appended, and a conclusion completes the run. */
function apply(run, body) {
  validate(body);
  const { output: { annotations = [], ...output } = {}, ...fields } = body;
  run.annotations.push(...annotations);
  return Object.assign(run, fields, body.output && { output }, body.conclusion && { status: "completed" });
}

function demand(condition, field, message) {
  if (!condition) throw invalid("CheckRun", field, message);
}

const fits = (text, bytes) => Buffer.byteLength(text ?? "") <= bytes;

function validate({ status, conclusion, output, actions = [] }) {
  demand(conclusion ? CONCLUSIONS.includes(conclusion) : status !== "completed", "conclusion", "conclusion is invalid");
  demand(actions.length <= 3, "actions", "No more than 3 items are allowed");
  for (const action of actions) {
    for (const [field, most] of Object.entries({ label: 20, description: 40, identifier: 20 })) {
      demand(action[field]?.length <= most, field, `Only ${most} characters are allowed`);
    }
  }
  if (!output) return;
  demand(output.title && typeof output.summary === "string", "output", "title and summary are required");
  for (const field of ["summary", "text"]) {
    demand(fits(output[field], 65_535), field, `${field} exceeds a maximum bytesize of 65535`);
  }
  demand((output.annotations?.length ?? 0) <= 50, "annotations", "No more than 50 items are allowed");
  for (const note of output.annotations ?? []) demand(isValid(note), "annotations", "annotations are invalid");
}

function isValid(note) {
  return (
    note.path &&
    note.message &&
    LEVELS.includes(note.annotation_level) &&
    note.start_line >= 1 &&
    note.end_line >= note.start_line &&
    (note.start_column === undefined || note.start_line === note.end_line) &&
    (note.title ?? "").length <= 255 &&
    [note.message, note.raw_details].every((text) => fits(text, 65_536))
  );
}
