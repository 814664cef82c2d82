import { fieldsOf, parseJson, textOf, textsOf } from "../../model/json.js";
import { filenameIn, hashesOf, type Page, type PageFile, sizeOf, timeOf } from "./page.js";

/** Parses a JSON project page (PEP 691). Returns null when the text is not one. */
export function parseJsonPage(text: string): Page | null {
  const page = fieldsOf(parseJson(text));
  if (!Array.isArray(page.files)) return null;
  const meta = fieldsOf(page.meta);
  // PEP 792's text puts the status at the top, and its example puts it under `meta`.
  const status = fieldsOf(page["project-status"] ?? meta["project-status"]);
  return {
    apiVersion: textOf(meta["api-version"]),
    base: undefined,
    status: textOf(status.status) ?? textOf(meta["project-status"]),
    statusReason: textOf(status.reason) ?? textOf(meta["project-status-reason"]),
    versions: textsOf(page.versions),
    files: page.files.flatMap((file) => readFile(file) ?? []),
  };
}

function readFile(value: unknown): PageFile | null {
  const file = fieldsOf(value);
  const link = textOf(file.url)?.trim();
  if (!link) return null;
  const hashes = fieldsOf(file.hashes);
  const metadata = file["core-metadata"] ?? file["dist-info-metadata"];
  return {
    filename: textOf(file.filename)?.trim() ?? filenameIn(link),
    link,
    hashes: hashesOf((algorithm) => hashes[algorithm] ?? hashes[algorithm.toUpperCase()]),
    size: sizeOf(file.size),
    uploaded: timeOf(file["upload-time"]),
    yanked: file.yanked ? (textOf(file.yanked) ?? "") : undefined,
    requiresPython: textOf(file["requires-python"]),
    coreMetadata: metadata ? hashesOf((algorithm) => fieldsOf(metadata)[algorithm]) : undefined,
    provenance: textOf(file.provenance),
  };
}
