import { z } from "zod";
import { type LimitName, limitError } from "../model/limits.js";
import { parseJson } from "../model/json.js";
import type { RawResponse, RepositoryApi } from "./api.js";
import { isRefusal, nullIfMissing } from "./errors.js";
import type { RepositorySettings } from "../model/settings.js";
import { findSettings } from "../review/settings.js";

/** With any other media type, a file over 1 MB comes back empty. */
const RAW = { accept: "application/vnd.github.raw+json" };

/** What GitHub sends in place of content for a folder, a submodule, or a link that leads to no file. */
const descriptorSchema = z.union([
  z.array(z.object({ sha: z.string(), type: z.string() })),
  z.object({ sha: z.string(), type: z.enum(["symlink", "submodule"]) }),
]);

/** A file's bytes at a commit, or on the default branch; null when the path is no file. */
export async function readContents(
  api: RepositoryApi,
  path: string,
  ref: string | undefined,
  maxBytes: LimitName,
): Promise<Uint8Array | null> {
  // URL normalisation would resolve these segments, and the request would be for a different path.
  if (path.split("/").some((part) => ["", ".", ".."].includes(part))) return null;
  const route = "GET /repos/{owner}/{repo}/contents/{path}";
  const reply = await downloadRaw(api, route, { path, ...(ref && { ref }) }, maxBytes).catch(nullIfMissing);
  return reply && !isDescriptor(reply) ? reply.bytes : null;
}

export async function readBlob(api: RepositoryApi, sha: string): Promise<Uint8Array | null> {
  const route = "GET /repos/{owner}/{repo}/git/blobs/{file_sha}";
  const reply = await downloadRaw(api, route, { file_sha: sha }, "dependencyFileBytes").catch(nullIfMissing);
  return reply && reply.bytes;
}

async function downloadRaw(
  api: RepositoryApi,
  route: string,
  where: object,
  maxBytes: LimitName,
): Promise<RawResponse> {
  const subject = "the file";
  try {
    return await api.download({
      route,
      parameters: { ...api.repo, ...where, headers: RAW },
      subject,
      maxBytes,
      maxSeconds: "requestSeconds",
    });
  } catch (error) {
    throw isRefusal(error) && /too large/i.test(error.message) ? limitError(maxBytes, subject) : error;
  }
}

function isDescriptor({ headers, bytes }: RawResponse): boolean {
  return (
    String(headers["content-type"]).startsWith("application/json") &&
    descriptorSchema.safeParse(parseJson(bytes.toString())).success
  );
}

/** Reads the settings from the default branch, so that a pull request cannot silence its own review. */
export function readSettings(api: RepositoryApi): Promise<RepositorySettings> {
  return findSettings((path) => readContents(api, path, undefined, "settingsBytes"));
}
