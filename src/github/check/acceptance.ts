import { z } from "zod";
import type { RepositoryApi } from "../api.js";
import { nullIfMissing } from "../errors.js";
import type { JobOutcome, ReviewJob } from "../job.js";
import { listRuns, type Memo, rewriteRun, type Run, type RunContent, type Suite } from "./runs.js";

const permissionSchema = z.object({ permission: z.string(), user: z.object({ id: z.number() }).nullable() });

type Press = Extract<ReviewJob, { kind: "accept" }>;

/** A press of the button. It writes only to check runs, so it is safe beside the pull request's own job. */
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

/** `maintain` is reported as `write`. A login can pass to another person, so the id must agree. */
async function mayAccept(api: RepositoryApi, { login, userId }: Press): Promise<boolean> {
  const ask = () => api.rest.repos.getCollaboratorPermissionLevel({ ...api.repo, username: login });
  const reply = await api.get(ask, permissionSchema).catch(nullIfMissing);
  return reply?.user?.id === userId && ["admin", "write"].includes(reply.permission);
}

/** Who accepted these very findings. One that turns up later on the same commit has not been seen by anyone. */
export function acceptorOf({ findings }: Memo, runs: readonly Run[]): string | undefined {
  return runs.find(({ memo }) => memo?.acceptedBy && memo.findings === findings)?.memo?.acceptedBy;
}

/** The summary of a failed run opens with one paragraph that says why. Who accepted takes its place. */
export function accepted({ title, summary, memo }: Omit<RunContent, "conclusion">, login: string): RunContent {
  const report = summary.slice(summary.indexOf("\n\n"));
  return {
    conclusion: "success",
    title: `Accepted by ${login}: ${title}`,
    summary: `\`${login}\` accepted these results for this commit. A new commit or finding is judged afresh.${report}`,
    memo: { ...memo, acceptedBy: login },
  };
}

/** A press and a new run can cross. Each ends here, so whichever is last passes the run that counts. */
export async function spreadAcceptance(api: RepositoryApi, suite: Suite): Promise<void> {
  const runs = await listRuns(api, suite);
  const [newest] = runs;
  if (!newest?.memo || newest.memo.acceptedBy) return;
  const { id, memo } = newest;
  const login = acceptorOf(memo, runs);
  if (login) await api.retrying(() => rewriteRun(api, id, accepted({ ...newest, memo }, login)));
}
