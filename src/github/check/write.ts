import type { RepositoryApi } from "../api.js";
import { accepted, acceptorOf, spreadAcceptance } from "./acceptance.js";
import {
  type Annotation,
  appendAnnotations,
  createRun,
  listRuns,
  type Run,
  type RunContent,
  type Suite,
} from "./runs.js";

const ANNOTATIONS_PER_REQUEST = 50;

export interface Check extends RunContent {
  readonly annotations: readonly Annotation[];
  /** Whether the check is worth a first run on a commit. An existing run is always kept up to date. */
  readonly startsRun: boolean;
}

interface CheckOptions {
  /** Someone asked for a re-run, and GitHub shows the suite as queued until a new run is created. */
  readonly forced: boolean;
  /** The runs of a merge group's pull request. Findings accepted there are accepted here too. */
  readonly inherited?: readonly Run[];
}

type CheckResult = "created" | "unchanged" | "not needed";

/**
 * Makes the commit's newest run show this check. New results get a new run, since annotations cannot be taken back.
 * After any failure the runs are listed again, so nothing is written twice.
 */
export async function writeCheck(
  api: RepositoryApi,
  suite: Suite,
  check: Check,
  { forced, inherited = [] }: CheckOptions,
): Promise<CheckResult> {
  const before = await listRuns(api, suite);
  if (before.length === 0 && !check.startsRun) return "not needed";

  const run = await api.retrying(async (tries) => {
    const runs = tries === 0 ? before : await listRuns(api, suite);
    const [newest] = runs;
    if (newest?.memo?.results === check.memo.results && !(forced && newest.id === before[0]?.id)) {
      return annotate(api, newest, check.annotations);
    }
    const login = acceptorOf(check.memo, [...runs, ...inherited]);
    const first = check.annotations.slice(0, ANNOTATIONS_PER_REQUEST);
    return annotate(
      api,
      await createRun(api, suite.sha, login ? accepted(check, login) : check, first),
      check.annotations,
    );
  });
  if (check.conclusion === "failure" && before.length > 0) await spreadAcceptance(api, suite);
  return run.id === before[0]?.id ? "unchanged" : "created";
}

/** Sends only the annotations that the run does not have yet, because GitHub appends them. */
async function annotate(api: RepositoryApi, run: Run, annotations: readonly Annotation[]): Promise<Run> {
  for (let sent = run.annotations; sent < annotations.length; sent += ANNOTATIONS_PER_REQUEST) {
    await appendAnnotations(api, run, annotations.slice(sent, sent + ANNOTATIONS_PER_REQUEST));
  }
  return run;
}
