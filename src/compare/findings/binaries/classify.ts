import type { Member } from "../../../model/distribution.js";
import { baseName, suffixOf } from "../file-kinds.js";
import { type Format, formatOf } from "./formats.js";

export type Binary =
  | { readonly kind: "program" | "extension" | "library" }
  /** `runnable` is true for machine code or bytecode, and false for an archive or unknown bytes. */
  | { readonly kind: "disguised"; readonly format: string; readonly runnable: boolean };

const words = (list: string) => new Set(list.split(" "));

const TEXT_SUFFIXES = words(
  "py pyi pyw pyx pxd txt md rst json jsonl yaml yml toml ini cfg conf csv tsv xml html htm css js mjs cjs ts map " +
    "sh bat cmd ps1 c h cpp hpp sql log po pot typed lock tmpl j2 tex",
);
/** The suffixes of data files that need not be text. */
const MEDIA_SUFFIXES = words("png jpg jpeg gif ico bmp svg webp wav mp3 mp4 ttf otf woff woff2 pdf mo pem crt pth pyc");
const TEXT_NAME = /^(README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CHANGELOG|METADATA|WHEEL|PKG-INFO)$/;
const LIBRARY_NAME = /\.(so|pyd|dll|dylib|bundle|node|jnilib|o|obj|a|lib|debug|cubin|hsaco|co)$|\.so\.\d/i;

/** Null for a member that is neither machine code nor disguised. A member that was not fetched is judged by name. */
export function classifyBinary(member: Member): Binary | null {
  const head = member.head();
  const format = head && formatOf(head);
  const disguise = head && disguiseOf(member, head, format);
  if (disguise) return disguise;

  const suffix = suffixOf(member);
  const isLibraryName = LIBRARY_NAME.test(baseName(member));
  const isNative = head ? format?.role === "program" || format?.role === "native" : isLibraryName || suffix === "exe";
  if (!isNative) return null;
  if (format?.role === "program" || !(isLibraryName || member.installPath.includes(".framework/"))) {
    return { kind: "program" };
  }
  return { kind: suffix === "so" || suffix === "pyd" ? "extension" : "library" };
}

function disguiseOf(member: Member, head: Uint8Array, format: Format | null): Binary | null {
  const suffix = suffixOf(member);
  const promisesText = TEXT_SUFFIXES.has(suffix) || TEXT_NAME.test(baseName(member));
  if (!format) return promisesText && looksBinary(head) ? disguised("binary data", false) : null;
  if (format.role === "archive") return promisesText ? disguised(format.name, false) : null;
  if (format.role === "bytecode" && suffix === "pyc") return null;
  return promisesText || MEDIA_SUFFIXES.has(suffix) ? disguised(format.name, true) : null;
}

function disguised(format: string, runnable: boolean): Binary {
  return { kind: "disguised", format, runnable };
}

/** Text in UTF-16 or UTF-32 has NULs too, but few other control bytes unless it begins with a byte order mark. */
function looksBinary(head: Uint8Array): boolean {
  if (!head.includes(0) || (head[0] === 0xff && head[1] === 0xfe) || (head[0] === 0xfe && head[1] === 0xff))
    return false;
  const controls = head.filter((byte) => byte > 0 && byte < 0x20 && (byte < 9 || byte > 13) && byte !== 0x1b);
  return controls.length > head.length / 20;
}
