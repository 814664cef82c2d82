import { limit, limitError } from "../model/limits.js";

/** Up to this size the compression ratio is not limited, since ordinary small files can compress a thousandfold. */
const ANY_RATIO_UP_TO = 256_000_000;

export function checkUnpackedSize(unpacked: number, packed: number, most: "unpackedBytes" | "sdistBytes"): void {
  if (unpacked > limit(most)) throw limitError(most, "it");
  if (unpacked > Math.max(ANY_RATIO_UP_TO, packed * limit("inflation"))) throw limitError("inflation", "it");
}
