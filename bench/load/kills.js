import { killRun } from "../../test/support/kill-run.js";

const PULLS = 200;

/** 1,000 webhooks over 200 pull requests, with 5% of replies failing and ten kills. */
export async function measureKills(queueUrl) {
  const run = await killRun({ pulls: PULLS, pushes: 5, kills: 10, perSecond: 20, queueUrl, timeoutMs: 600_000 });
  for (const fault of run.faults) console.error(fault);
  return [
    { name: "webhooks acknowledged", value: run.acknowledged },
    { name: "GitHub replies that failed", value: run.failed.github.join(" of ") },
    { name: "index replies that failed", value: run.failed.index.join(" of ") },
    { name: "runs that ended", value: run.runs },
    { name: "runs cut off by the 10 kills", value: run.runsKilled },
    {
      name: "pull requests with one comment, of the newest head",
      value: `${PULLS - run.faults.length} of ${PULLS}`,
      target: "all",
      met: run.faults.length === 0,
    },
  ];
}
