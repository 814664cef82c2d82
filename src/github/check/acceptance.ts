import { z } from "zod";
import type { RepositoryApi } from "../api.js";
import { nullIfMissing } from "../errors.js";
import type { JobOutcome, ReviewJob } from "../job.js";
import { listRuns, type RunState, rewriteRun, type Run, type RunContent, type Suite } from "./runs.js";

const permissionSchema = z.object({ permission: z.string(), user: z.object({ id: z.number() }).nullable() });

type Press = Extract<ReviewJob, { kind: "accept" }>;

/** Handles a press of the Accept button. It writes only check runs, so it can run alongside the pull request's job. */
export async function accept(api: RepositoryApi, press: Press, appId: number): Promise<JobOutcome> {
  const suite = { appId, sha: press.sha };
  const [allowed, runs] = await Promise.all([mayAccept(api, press), listRuns(api, suite)]);
  if (!allowed) return { status: "dropped", reason: `${press.login} has no write access, so may not accept findings` };
  const run = runs.find(({ id }) => id === press.checkRunId);
  if (!run?.memo?.findings) return { status: "dropped", reason: "the check run has nothing to accept" };

  const { id, memo } = run;
  if (!memo.acceptedBy) await api.retrying(() => rewriteRun(api, id, accepted({ ...run, memo }, press.login)));
  await spreadAcceptance(api, suite);
  return { status: "done", notes: [`findings accepted by ${memo.acceptedBy ?? press.login}`] };
}

/** GitHub reports `maintain` as `write`. A login can pass to another person, so the user id must match too. */
async function mayAccept(api: RepositoryApi, { login, userId }: Press): Promise<boolean> {
  const ask = () => api.rest.repos.getCollaboratorPermissionLevel({ ...api.repo, username: login });
  const reply = await api.get(ask, permissionSchema).catch(nullIfMissing);
  return reply?.user?.id === userId && ["admin", "write"].includes(reply.permission);
}

/** Who accepted exactly these findings. A finding that appears later on the same commit needs a new acceptance. */
export function acceptorOf({ findings }: RunState, runs: readonly Run[]): string | undefined {
  return runs.find(({ memo }) => memo?.acceptedBy && memo.findings === findings)?.memo?.acceptedBy;
}

/** Replaces the first paragraph of a failed run's summary, which says why it failed, with who accepted the findings. */
export function accepted({ title, summary, memo }: Omit<RunContent, "conclusion">, login: string): RunContent {
  const report = summary.slice(summary.indexOf("\n\n"));
  return {
    conclusion: "success",
    title: `Accepted by ${login}: ${title}`,
    summary: `\`${login}\` accepted these results for this commit. A new commit or finding is judged afresh.${report}`,
    memo: { ...memo, acceptedBy: login },
  };
}

/**
 * Copies an acceptance to the newest run. A button press can race with a new run, so both call this when they finish.
 */
export async function spreadAcceptance(api: RepositoryApi, suite: Suite): Promise<void> {
  const runs = await listRuns(api, suite);
  const [newest] = runs;
  if (!newest?.memo || newest.memo.acceptedBy) return;
  const { id, memo } = newest;
  const login = acceptorOf(memo, runs);
  if (login) await api.retrying(() => rewriteRun(api, id, accepted({ ...newest, memo }, login)));
}
