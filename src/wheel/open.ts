import { posix } from "node:path";
import { asBuffer } from "../model/bytes.js";
import { type ArchiveFault, type Distribution, placeKey } from "../model/distribution.js";
import { WheelwatchError } from "../model/errors.js";
import { quote } from "../model/text.js";
import { parseFilename } from "../python/filename.js";
import { parseMetadata } from "../python/metadata.js";
import { normalizeName } from "../python/name.js";
import { parseRecord } from "../python/record.js";
import { badArchive, type ByteSource, type Chunk, fileSource, sparseSource } from "./bytes.js";
import type { Archive, Content } from "./content.js";
import { ArchiveMember } from "./member.js";
import { sdistLayout } from "./sdist-layout.js";
import { wheelLayout } from "./wheel-layout.js";
import { readZip } from "./zip.js";

/** An archive on disk, or the fetched byte ranges of a remote archive. */
export type ArchiveInput =
  | { readonly filename: string; readonly path: string }
  | { readonly filename: string; readonly size: number; readonly chunks: readonly Chunk[] };

export interface OpenDistribution extends Distribution {
  readonly members: readonly ArchiveMember[];
  close(): void;
}

const ESCAPING_PATH = /^[/\\]|^[a-z]:|(^|[/\\])\.\.([/\\]|$)/i;

export async function openDistribution(input: ArchiveInput): Promise<OpenDistribution> {
  let source: ByteSource | undefined;
  try {
    source = "path" in input ? fileSource(input.path) : sparseSource(input.size, input.chunks);
    return toDistribution(await readArchive(source, input.filename), source, input.filename);
  } catch (error) {
    source?.close();
    if (!(error instanceof WheelwatchError)) throw error;
    throw new WheelwatchError(error.code, `${quote(input.filename)} cannot be read: ${error.message}`, error);
  }
}

/** The text of METADATA, or of an sdist's PKG-INFO. Empty when there is none. */
export function metadataOf({ members }: Distribution): string {
  return textOf(members.findLast((member) => placeKey(member) === "metadata/METADATA"));
}

async function readArchive(source: ByteSource, filename: string): Promise<Archive> {
  if (/\.(whl|zip)$/i.test(filename)) return readZip(source);
  if (/\.(tar|tar\.gz|tgz)$/i.test(filename)) return (await import("./tar.js")).readTar(source, /gz$/i.test(filename));
  throw badArchive("only .whl, .tar.gz, .tar and .zip files are read");
}

function toDistribution(archive: Archive, source: ByteSource, filename: string): OpenDistribution {
  const kind = /\.whl$/i.test(filename) ? "wheel" : "sdist";
  const named = parseFilename(filename);
  const files = new Map(archive.files.map((file) => [file.path, file]));
  const contents = new Map([...files.values()].map(({ path, content }) => [normalize(path), content]));
  const paths = [...contents.keys()];
  const layout =
    kind === "wheel"
      ? wheelLayout(paths, named?.name)
      : sdistLayout(paths, named?.name ?? "", (path) => textOf(contents.get(path)));

  const entries = archive.files.map((file) => new ArchiveMember(file, layout(normalize(file.path))));
  const members = [...new Map(entries.map((entry) => [entry.path, entry])).values()];
  const metadata = (name: string) => textOf(members.findLast((member) => placeKey(member) === `metadata/${name}`));
  if (source.partial) setRecordedHashes(members, metadata("RECORD"));
  const { name, version } = named ?? identify(metadata("METADATA"));
  const faults = [...archive.faults, ...nameFaults(entries)];
  return { kind, filename, name, version, members, faults, partial: source.partial, close: () => source.close() };
}

function normalize(path: string): string {
  return /(^|\/)\.{0,2}\//.test(path) ? posix.normalize(path).replace(/^\//, "") : path;
}

function textOf(content: Pick<Content, "read"> | undefined): string {
  const bytes = content?.read();
  return bytes ? asBuffer(bytes).toString() : "";
}

/** Takes the name and version from the metadata, for an archive that someone renamed. */
function identify(metadata: string): { name: string; version: string } {
  const fields = parseMetadata(metadata);
  const [name, version] = [fields.get("name")?.[0], fields.get("version")?.[0]];
  if (!name || !version) throw badArchive("neither its file name nor its metadata gives a name and a version");
  return { name: normalizeName(name), version };
}

function setRecordedHashes(members: readonly ArchiveMember[], record: string): void {
  const digests = new Map(parseRecord(record).map((row) => [row.path, row.algorithm === "sha256" && row.digest]));
  for (const member of members) {
    const digest = digests.get(member.path);
    if (digest) member.recordedHash = asBuffer(digest).toString("base64");
  }
}

function nameFaults(entries: readonly ArchiveMember[]): ArchiveFault[] {
  const faults: ArchiveFault[] = [];
  const taken = new Set<string>();
  for (const entry of entries) {
    const { path } = entry;
    if (ESCAPING_PATH.test(path)) faults.push({ kind: "escaping-path", path, detail: "its path leaves its folder" });
    const place = placeKey(entry);
    if (taken.has(place)) faults.push({ kind: "duplicate-member", path, detail: "another entry has the same place" });
    taken.add(place);
  }
  return faults;
}
