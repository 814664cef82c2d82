import { createHash } from "node:crypto";
import { WheelwatchError } from "../../model/errors.js";
import { limit } from "../../model/limits.js";
import type { RemoteFile } from "../catalog.js";
import type { Index } from "../config.js";
import { type Http, readBody } from "../http/client.js";

/**
 * Fetches METADATA as PEP 658 serves it. Some indexes announce a file that is missing or fails its hash; the caller
 * then reads the wheel.
 */
export async function fetchCoreMetadata(
  http: Http,
  file: RemoteFile,
  index: Index,
  signal: AbortSignal | undefined,
): Promise<string | null> {
  if (!file.coreMetadata) return null;
  const url = new URL(file.url);
  url.pathname += ".metadata";
  const headers = { "accept-encoding": "identity" };
  try {
    const bytes = await http.request({ service: index, url, kind: "document", headers, signal }, async (reply) =>
      reply.status === 200 ? readBody(reply, limit("memberBytes")) : null,
    );
    const { sha256 } = file.coreMetadata;
    if (!bytes || (sha256 && createHash("sha256").update(bytes).digest("hex") !== sha256)) return null;
    // With no hash to check, the text must look like METADATA, or an error page could be mistaken for it.
    return /^metadata-version:/im.test(bytes.toString()) || sha256 ? bytes.toString() : null;
  } catch (error) {
    if (error instanceof WheelwatchError) return null;
    throw error;
  }
}
