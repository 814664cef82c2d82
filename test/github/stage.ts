// A stand-in GitHub with one repository, and the means to run jobs against it.
import { afterEach } from "@jest/globals";
import { RepositoryApi } from "../../src/github/api.js";
import { createTokenClient } from "../../src/github/client.js";
import { queueCommandFor } from "../../src/github/events.js";
import { runJob } from "../../src/github/review-job.js";
import type { Review } from "../../src/model/review.js";
import { startGitHub } from "../support/github/server.js";
import { packageOf, releaseOf, reviewOf } from "../support/reviews.js";

export const SETTINGS = ".github/wheelwatch.yml";
export const pin = (version: string) => ({ "requirements.txt": `demo==${version}\n` });

const started: any[] = [];
afterEach(() => Promise.all(started.splice(0).map((github) => github.close())));

/** Reads the pin on both sides, as the pipeline would. `edit` shapes the package that it reports. */
function pinReviewer(scene: any) {
  return {
    async review(request: any): Promise<Review> {
      scene.requests.push(request);
      const { files, base, head, notChecked } = request.change;
      if (!files.some(({ path }: any) => path === "requirements.txt")) return reviewOf([], { notChecked });
      const texts = await Promise.all([base, head].map((side) => side.read("requirements.txt")));
      const [from, to] = texts.map((bytes) => releaseOf("demo", Buffer.from(bytes).toString().trim().split("==")[1]!));
      await scene.duringReview?.();
      return reviewOf([packageOf({ from, to, ...scene.package })]);
    },
  };
}

export async function stage(files: object = {}, { repository = {}, ...options }: any = {}) {
  const github: any = await startGitHub(options);
  started.push(github);
  const repo = github.createRepository("acme/shop", { ...pin("1.0"), ...files }, repository);
  const client = createTokenClient({ token: github.installationToken(repo.installation), baseUrl: github.url, fetch });
  const scene: any = {
    github,
    repo,
    /** What the reviewer was asked. */
    requests: [],
    api: (more = {}) => new RepositoryApi(client, { owner: "acme", repo: "shop" }, { secondMs: 250, ...more }),
    job: ({ name, payload }: any) => queueCommandFor(name, payload)!.job,
    run: (event: any, more = {}) => runJob(scene.job(event), { ...scene.context, ...more }),
    /** The routes asked since the last call, less the repository's own prefix. */
    asked: () => github.requests.splice(0).map(({ route }: any) => route.replace("/repos/{owner}/{repo}", "")),
  };
  scene.context = { client, reviewer: pinReviewer(scene), identity: github.app, secondMs: 250 };
  return scene;
}
