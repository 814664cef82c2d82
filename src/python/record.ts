export interface RecordRow {
  readonly path: string;
  /** `algorithm` and `digest` are absent when the row has no decodable hash, which means "unknown", not "changed". */
  readonly algorithm?: string;
  readonly digest?: Uint8Array;
  readonly size?: number;
}

const DIGEST_LENGTHS = new Map(Object.entries({ md5: 16, sha1: 20, sha224: 28, sha256: 32, sha384: 48, sha512: 64 }));

/**
 * Reads RECORD as build tools really write it. Rows are split from the right, since some tools leave the commas
 * of a path unquoted, which a CSV parser would take for more columns.
 */
export function parseRecord(text: string): RecordRow[] {
  const rows: RecordRow[] = [];
  for (const line of splitRows(text.replace(/^\uFEFF/, ""))) {
    const cells = line.split(",");
    const [hash = "", size = ""] = cells.splice(Math.max(cells.length - 2, 1)).map(unquote);
    const path = unquote(cells.join(","))
      .replaceAll("\\", "/")
      .replace(/^\.?\//, "");
    if (path === "" || path.endsWith("/")) continue;
    rows.push({ path, ...decodeHash(hash), ...(/^\d+$/.test(size) && { size: Number(size) }) });
  }
  return rows;
}

/** A line end inside a quoted path does not end its row. */
function* splitRows(text: string): Generator<string> {
  const lineEnd = /[\r\n]|$/g;
  for (let start = 0; start < text.length;) {
    let end = start;
    while (text[end] === '"') end = text.indexOf('"', end + 1) + 1 || text.length;
    lineEnd.lastIndex = end;
    end = (lineEnd.exec(text)?.index ?? end) + 1;
    yield text.slice(start, end).trimEnd();
    start = end;
  }
}

function unquote(cell: string): string {
  return cell.length > 1 && cell.startsWith('"') && cell.endsWith('"') ? cell.slice(1, -1).replaceAll('""', '"') : cell;
}

/** The specification asks for unpadded URL-safe base64. Hex and padded base64 are also in use. */
function decodeHash(hash: string): Pick<RecordRow, "algorithm" | "digest"> {
  const equals = hash.indexOf("=");
  const algorithm = hash.slice(0, equals).toLowerCase();
  const encoded = hash.slice(equals + 1);
  const length = DIGEST_LENGTHS.get(algorithm) ?? NaN;
  const digest = Buffer.from(encoded, encoded.length === 2 * length ? "hex" : "base64");
  return digest.length === length ? { algorithm, digest } : {};
}
