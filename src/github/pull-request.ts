import { z } from "zod";
import type { Audience } from "../model/review.js";
import type { RepositoryApi } from "./api.js";
import { shaSchema } from "./ids.js";

const repositorySchema = z
  .object({
    id: z.number(),
    full_name: z.string(),
    html_url: z.url({ protocol: /^https?$/ }),
    private: z.boolean(),
    archived: z.boolean().default(false),
  })
  .transform((repository) => ({
    id: repository.id,
    fullName: repository.full_name,
    url: repository.html_url,
    public: !repository.private,
    archived: repository.archived,
  }));

// `head.repo` is not used, since it is null once a fork is deleted.
const pullSchema = z
  .object({
    number: z.number(),
    state: z.string(),
    updated_at: z.string().catch(""),
    changed_files: z.number().optional(),
    comments: z.number().optional(),
    head: z.object({ sha: shaSchema }),
    base: z.object({ ref: z.string(), sha: shaSchema, repo: repositorySchema }),
  })
  .transform(({ number, state, updated_at, changed_files, comments, head, base }) => ({
    number,
    open: state === "open",
    sha: head.sha,
    /** Epoch milliseconds. */
    updatedAt: Date.parse(updated_at),
    baseBranch: base.ref,
    /** It can lag behind the branch, and is not the merge base. */
    baseSha: base.sha,
    changedFiles: changed_files,
    hasComments: comments !== 0,
    repository: base.repo,
  }));

export type Repository = z.infer<typeof repositorySchema>;
export type PullRequest = z.infer<typeof pullSchema>;

export function readRepository(api: RepositoryApi): Promise<Repository> {
  return api.get(() => api.rest.repos.get({ ...api.repo }), repositorySchema);
}

export function readPull(api: RepositoryApi, number: number): Promise<PullRequest> {
  return api.get(() => api.rest.pulls.get({ ...api.repo, pull_number: number }), pullSchema);
}

/** Whether the head or the base branch changed, which makes a review of `before` out of date. */
export function hasMoved(before: PullRequest, now: PullRequest): boolean {
  return before.sha !== now.sha || before.baseBranch !== now.baseBranch;
}

/** Whoever can read the repository can read what we write there. */
export function audienceOf(repository: Repository): Audience {
  return { kind: "repository", fullName: repository.fullName, public: repository.public };
}
