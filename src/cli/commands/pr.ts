import type { RepositoryApi } from "../../github/api.js";
import { changeOfPull } from "../../github/change.js";
import { type Draft, draftOf } from "../../github/draft.js";
import { hasCode } from "../../github/errors.js";
import { postComment } from "../../github/comment.js";
import { audienceOf, type PullRequest, readPull } from "../../github/pull-request.js";
import type { Reference } from "../../github/reference.js";
import { readSettings } from "../../github/contents.js";
import { WheelwatchError } from "../../model/errors.js";
import type { RepositorySettings } from "../../model/settings.js";
import { readApiUrl } from "../../config/addresses.js";
import { findReference, openRepository } from "../github.js";
import { partsFor, type ReportOptions, settingsFor } from "../options.js";
import { printReview } from "../output.js";
import { withReviewer } from "../with-reviewer.js";

export async function pr(
  text: string,
  names: readonly string[],
  options: ReportOptions & { readonly post?: boolean },
): Promise<void> {
  if (options.post && names.length > 0) {
    throw new WheelwatchError("usage", "--post writes the whole review, so it takes no package names");
  }
  const reference = await findReference(text);
  checkAccess(reference, options.post);
  const api = openRepository(process.env, reference);
  const [pull, settings] = await open(api, reference);
  const change = await changeOfPull(api, pull);

  const review = await withReviewer(options, (reviewer) =>
    reviewer.review({
      change,
      settings: settingsFor(options, settings, names.length > 0),
      only: names.length > 0 ? names : undefined,
      // What is posted is read by everyone who can read the repository.
      audience: options.post ? audienceOf(pull.repository) : { kind: "local" },
      parts: options.post ? { patches: true, analysis: true } : partsFor(options),
    }),
  );
  // The report is printed first, so that a failure to post does not lose it.
  await printReview(review, { ...options, settingsPath: settings.path });
  if (options.post) await post(api, pull, draftOf(review, { repository: pull.repository, sha: pull.sha, settings }));
}

function checkAccess({ host }: Reference, willPost = false): void {
  // The token goes only where the environment says, never to a host that a pasted address names.
  if (host && !/^(www\.|ssh\.)?github\.com$/.test(host) && new URL(readApiUrl(process.env)).host === "api.github.com") {
    throw new WheelwatchError("usage", `${host} is not github.com`, {
      remedy: "Set GITHUB_API_URL to its API's root, or write OWNER/REPO#NUMBER if it is an alias.",
    });
  }
  if (willPost && !process.env.GITHUB_TOKEN?.trim()) {
    throw new WheelwatchError("usage", "--post needs a token", {
      remedy: "Set GITHUB_TOKEN to one that may write to pull requests.",
    });
  }
}

async function open(
  api: RepositoryApi,
  { owner, repo, number }: Reference,
): Promise<[PullRequest, RepositorySettings]> {
  try {
    return await Promise.all([readPull(api, number), readSettings(api)]);
  } catch (error) {
    if (!hasCode(error, "not-found", "refused")) throw error;
    throw new WheelwatchError(error.code, `${owner}/${repo}#${number} could not be read (${error.message})`, {
      remedy: "Check the name, and that GITHUB_TOKEN may read the repository's contents and pull requests.",
    });
  }
}

async function post(api: RepositoryApi, pull: PullRequest, draft: Draft): Promise<void> {
  const result = await postComment(api, pull, draft).catch((error: unknown) => {
    if (!(error instanceof WheelwatchError)) throw error;
    const remedy = error.code === "refused" ? "Check that GITHUB_TOKEN may write to this pull request." : error.remedy;
    throw new WheelwatchError(error.code, `the comment was not posted (${error.message})`, { remedy });
  });
  if (result === "moved") {
    throw new WheelwatchError("usage", "the comment was not posted, since the pull request changed meanwhile", {
      remedy: "Run this again.",
    });
  }
  if (process.stderr.isTTY) process.stderr.write(`wheelwatch: comment ${result}\n`);
}
