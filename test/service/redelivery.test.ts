import { afterEach, beforeEach, expect, test } from "@jest/globals";
import { openGitHubApp } from "../../src/service/github-app.js";
import { createLocalDelays } from "../../src/service/queue/local-delays.js";
import { keepRedelivering, redeliverMissed } from "../../src/service/redelivery.js";
import { readServiceSettings } from "../../src/service/settings.js";
import { startGitHub } from "../support/github/server.js";
import { until } from "../support/service.js";
import { memoryLog } from "./fixtures.js";

const uncounted = { inc() {} };
const metrics: any = { githubRequests: uncounted, redeliveries: uncounted };

let github: any;
let options: any;
let stop: AbortController;

beforeEach(async () => {
  github = await startGitHub();
  github.webhookUrl = `${github.url}/no-server-here`;
  const log = memoryLog();
  const delays = { ...createLocalDelays(), reserve: async () => 0 };
  const app = await openGitHubApp({ settings: readServiceSettings(github.env, "serve"), fetch, delays, log, metrics });
  stop = new AbortController();
  options = { client: await app.client("app"), log, metrics, signal: stop.signal };
});
afterEach(() => (stop.abort(), github.close()));

/** Adds one attempt for each status to GitHub's list, and gives the id of the first. */
function attempted(guid: string, statuses: number[], { name = "pull_request", at = Date.now() } = {}): string {
  const rows = statuses.map((status) => ({ id: 2n ** 61n + BigInt(github.nextId()), guid, status, at, ms: 1 }));
  github.deliveries.push(...rows.map((row) => ({ ...row, redelivery: false, event: { name, payload: {} } })));
  return String(rows[0]!.id);
}

const askedFor = () =>
  github.requests.filter(({ path }: any) => path.endsWith("/attempts")).map(({ path }: any) => path.split("/")[4]);

test("each webhook that never arrived is asked for once, by its exact id, from every page", async () => {
  const timedOut = attempted("timed out", [0]);
  const failedTwice = attempted("failed twice", [503, 502]);
  attempted("mended later", [500]);
  for (let n = 0; n < 150; n++) attempted(`received ${n}`, [200]);
  attempted("mended later", [200]);
  attempted("received, then resent by hand in vain", [202, 500]);
  attempted("hopeless", Array(10).fill(400));
  attempted("not ours", [500], { name: "installation" });
  await redeliverMissed(0, options);
  expect(askedFor()).toEqual([timedOut, failedTwice]);
});

test("the search ends at the time that it was given", async () => {
  for (let n = 0; n < 300; n++) attempted(`old ${n}`, [500], { at: Date.now() - 3_600_000 });
  const recent = attempted("recent", [500]);
  await redeliverMissed(Date.now() - 60_000, options);
  expect(askedFor()).toEqual([recent]);
  expect(github.requests.filter(({ path }: any) => path === "/app/hook/deliveries")).toHaveLength(1);
});

test("one that GitHub refuses does not hold up the next, and an outage is outlasted", async () => {
  const ids = [attempted("a", [0]), attempted("b", [0])];
  github.fail({ route: "GET /app/hook/deliveries" });
  github.fail({ route: "/attempts", status: 422 });
  const kept = keepRedelivering(options);
  await until(() => askedFor().length === 2);
  stop.abort();
  await kept;
  expect(askedFor()).toEqual(ids);
});
