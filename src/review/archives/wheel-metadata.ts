import type { PinRequest, RemoteFile } from "../../index/catalog.js";
import type { Store } from "../../index/store.js";
import { asBuffer } from "../../model/bytes.js";
import { WheelwatchError } from "../../model/errors.js";
import { quote } from "../../model/text.js";
import { parseMetadata } from "../../python/metadata.js";
import { normalizeName } from "../../python/name.js";
import { type Fetcher, fetchForMetadata } from "./fetching.js";

export interface WheelMetadata {
  /** The wheel's `Requires-Dist` lines. Null when the release has only an sdist. */
  readonly requirements: readonly string[] | null;
  /** The package comes from a private index. */
  readonly private: boolean;
}

type Context = Pick<Fetcher, "catalog" | "pool"> & { readonly store: Store };

/** Below this size, one download is quicker than the two or three range requests needed to read METADATA. */
const RANGES_FROM = 500_000;

/** Reads the METADATA of the wheel that a pin installs. It is cached by version, so later reviews make no request. */
export async function wheelMetadata(request: PinRequest, context: Context): Promise<WheelMetadata> {
  const { name, pin, target } = request;
  const { catalog, store } = context;
  const scope = catalog.scopeOf(name, pin.source);
  // A lock's hashes decide which file is read, and one repository's lock must not decide that for another.
  const key = JSON.stringify(["requirements", scope, normalizeName(name), pin.version, pin.files, target]);
  const stored = await store.get(key);
  if (stored) return JSON.parse(asBuffer(stored).toString());

  const { file, private: isPrivate } = await catalog.wheelFor({ ...request, isOneOff: true });
  const fields = file && parseMetadata(await readMetadata(file, context));
  const metadata = { requirements: fields && (fields.get("requires-dist") ?? []), private: isPrivate };
  await store.put(key, Buffer.from(JSON.stringify(metadata)));
  return metadata;
}

async function readMetadata(file: RemoteFile, { catalog, pool }: Context): Promise<string> {
  const served = await catalog.coreMetadata(file);
  if (served !== null) return served;
  const { archive, trust } = await fetchForMetadata(file, { catalog, pool, rangesFrom: RANGES_FROM });
  if (trust === "mismatched") throw new WheelwatchError("bad-reply", `${quote(file.filename)} fails its hash`);
  return pool.run("readMetadata", archive);
}
