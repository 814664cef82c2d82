import { isUtf8 } from "node:buffer";
import { asBuffer } from "../model/bytes.js";
import type { Distribution, Member } from "../model/distribution.js";

/** Text is valid UTF-8 with no NUL, whatever the file is called. */
export function isText(bytes: Uint8Array): boolean {
  return !asBuffer(bytes).includes(0) && isUtf8(bytes);
}

/** Keeps any byte order mark, so that it also appears in a patch. */
export function decodeUtf8(bytes: Uint8Array): string {
  return asBuffer(bytes).toString();
}

export function isRecord(member: Member | null): boolean {
  return member?.destination === "metadata" && member.installPath === "RECORD";
}

/** The text of a file in the `.dist-info` folder. For an sdist, the name `METADATA` gives its PKG-INFO. */
export function metadataText({ members }: Distribution, name: string): string | null {
  const bytes = members.findLast((each) => each.destination === "metadata" && each.installPath === name)?.read();
  return bytes ? decodeUtf8(bytes) : null;
}
