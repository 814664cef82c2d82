import type { Severity } from "../../../model/finding.js";
import type { Sentence } from "../../../model/text.js";
import type { FileKind } from "../file-kinds.js";
import type { Sign } from "../scan.js";

/** A way of hiding something in text. */
export interface TextSign extends Sign {
  readonly rule: "encoded-blob" | "off-screen-code" | "invisible-characters";
  /** As it would be in code. In any other file it is `info`. */
  readonly severity: Severity;
  /** A noun phrase, to follow "has". */
  readonly what: Sentence;
  readonly line: number;
  readonly evidence: string;
}

export type TextCheck = (text: string, kind: FileKind) => TextSign[];
