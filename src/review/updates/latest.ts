import type { Catalog, VersionsRequest } from "../../index/catalog.js";
import { WheelwatchError } from "../../model/errors.js";
import { quote } from "../../model/text.js";

/** The newest final release that the target can install, or the request's own version when none is later. */
export async function latestVersion(catalog: Catalog, request: VersionsRequest): Promise<string> {
  const { name, version, target } = request;
  const latest = (await catalog.versionsAfter(request)).at(-1) ?? version;
  if (latest !== null) return latest;
  throw new WheelwatchError(
    "not-found",
    `${quote(name)} has no final release for Python ${target.python} on ${target.platform}`,
    { remedy: "Name a version." },
  );
}
