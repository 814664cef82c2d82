import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from "prom-client";
import type { Queue } from "./queue/queue.js";

export type Metrics = ReturnType<typeof createMetrics>;

/** No label names an account, a repository or a package. */
export function createMetrics(queue: Pick<Queue, "counts">) {
  const registry = new Registry();
  const named = (name: string, help: string) => ({ name: `wheelwatch_${name}`, help, registers: [registry] });
  collectDefaultMetrics({ register: registry });
  return {
    registry,
    webhookSeconds: new Histogram({
      ...named("webhook_seconds", "Time taken to answer a webhook, by HTTP status."),
      labelNames: ["status"],
      buckets: [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5],
    }),
    events: new Counter({
      ...named("events_total", "Signed events, by what was done with them."),
      labelNames: ["result"],
    }),
    runSeconds: new Histogram({
      ...named("run_seconds", "Time taken by one run of a job, by how it ended."),
      labelNames: ["result"],
      buckets: [0.25, 1, 2.5, 5, 10, 30, 60, 300, 1_800],
    }),
    crashes: new Counter(named("crashed_runs_total", "Runs that were found to have died with their process.")),
    githubRequests: new Counter({
      ...named("github_requests_total", "Requests to GitHub, by HTTP status; 0 when there was no answer."),
      labelNames: ["status"],
    }),
    redeliveries: new Counter(named("redeliveries_total", "Webhooks that GitHub was asked to send again.")),
    jobs: new Gauge({
      ...named("jobs", "Jobs in the queue, by state."),
      labelNames: ["state"],
      async collect() {
        // A failure is ignored, since the other metrics matter most when the queue is down.
        const counts = await queue.counts().catch(() => ({}));
        this.reset();
        for (const [state, count] of Object.entries<number>(counts)) this.set({ state }, count);
      },
    }),
  };
}
