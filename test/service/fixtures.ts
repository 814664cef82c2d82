import { pino } from "pino";
import type { ReviewJob } from "../../src/github/job.js";

export function pullJob(number: number, installationId = 1): ReviewJob {
  return { kind: "pull", installationId, repositoryId: 7, owner: "acme", repo: "shop", number };
}

/** A logger whose lines can be read back. */
export function memoryLog() {
  const lines: any[] = [];
  return Object.assign(pino({}, { write: (line) => lines.push(JSON.parse(line)) }), { lines });
}
