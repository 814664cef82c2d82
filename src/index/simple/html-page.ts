import { Tokenizer } from "htmlparser2";
import { filenameIn, type Hashes, hashesOf, type Page, type PageFile, sizeOf, timeOf } from "./page.js";

type Attributes = ReadonlyMap<string, string>;

/** Parses a project page (PEP 503). It never fails: text with no links gives a page with no files. */
export function parseHtmlPage(text: string): Page {
  const meta = new Map<string, string | undefined>();
  const files: PageFile[] = [];
  let base: string | undefined;
  forEachTag(text, (tag, attributes) => {
    const link = attributes.get("href")?.trim();
    const name = attributes.get("name")?.toLowerCase();
    if (tag === "meta" && name?.startsWith("pypi:")) meta.set(name, attributes.get("content") || undefined);
    if (tag === "base") base ??= link;
    if (tag === "a" && link) files.push(readAnchor(link, attributes));
  });
  return {
    apiVersion: meta.get("pypi:repository-version"),
    base,
    status: meta.get("pypi:project-status"),
    statusReason: meta.get("pypi:project-status-reason"),
    versions: [],
    files,
  };
}

/** Like pip and uv, this takes the file name from the URL, since folder listings often truncate the link's text. */
function readAnchor(link: string, attributes: Attributes): PageFile {
  const [, fragment] = link.split("#", 2);
  const metadata = attributes.get("data-core-metadata") ?? attributes.get("data-dist-info-metadata");
  return {
    filename: filenameIn(link),
    link,
    hashes: hashesIn(fragment),
    size: sizeOf(attributes.get("data-size")),
    uploaded: timeOf(attributes.get("data-upload-time")),
    yanked: attributes.get("data-yanked"),
    requiresPython: attributes.get("data-requires-python") || undefined,
    coreMetadata: metadata === undefined || metadata === "false" ? undefined : hashesIn(metadata),
    provenance: attributes.get("data-provenance") || undefined,
  };
}

/** Reads `sha256=…`. */
function hashesIn(text = ""): Hashes {
  const stated = new URLSearchParams(text.toLowerCase());
  return hashesOf((algorithm) => stated.get(algorithm));
}

/** Uses only the tokenizer, since the library's parser takes quadratic time on tags that are never closed. */
function forEachTag(text: string, visit: (tag: string, attributes: Attributes) => void): void {
  let tag = "";
  let attributes = new Map<string, string>();
  let name = "";
  let value = "";
  const ignore = () => {};
  const tokenizer = new Tokenizer(
    { decodeEntities: true },
    {
      onopentagname(start, end) {
        tag = text.slice(start, end).toLowerCase();
        attributes = new Map();
      },
      onattribname(start, end) {
        name = text.slice(start, end).toLowerCase();
        value = "";
      },
      onattribdata: (start, end) => (value += text.slice(start, end)),
      onattribentity: (codePoint) => (value += String.fromCodePoint(codePoint)),
      onattribend: () => attributes.set(name, value),
      onopentagend: () => visit(tag, attributes),
      onselfclosingtag: () => visit(tag, attributes),
      oncdata: ignore,
      onclosetag: ignore,
      oncomment: ignore,
      ondeclaration: ignore,
      onend: ignore,
      onprocessinginstruction: ignore,
      ontext: ignore,
      ontextentity: ignore,
    },
  );
  tokenizer.write(text);
  tokenizer.end();
}
