// Builds wheels, sdists and plain zip files, honest or not.
import { createHash } from "node:crypto";
import { crc32, deflateRawSync, gzipSync } from "node:zlib";

function fields(...pairs) {
  return Buffer.concat(
    pairs.map(([width, value]) => {
      const bytes = Buffer.alloc(8);
      bytes.writeBigUInt64LE(BigInt(value));
      return bytes.subarray(0, width);
    }),
  );
}

/**
 * An entry is `{ path, content, stored?, mode?, local?, central? }`. `local` and `central` replace what that header
 * says: `{ path, size, compressedSize, crc, method, flags, offset, extra }`. `count` replaces the number of entries.
 */
export function buildZip(entries, { count = entries.length, zip64 = entries.length > 0xfffe } = {}) {
  const body = [];
  const directory = [];
  let offset = 0;
  for (const { path, content = "", stored = false, mode = 0o100644, local, central } of entries) {
    const bytes = Buffer.from(content);
    const data = stored ? bytes : deflateRawSync(bytes);
    const truth = { path, offset, flags: 0x800, method: stored ? 0 : 8, crc: crc32(bytes), extra: Buffer.alloc(0) };
    Object.assign(truth, { size: bytes.length, compressedSize: data.length });
    const header = localHeader({ ...truth, ...local });
    body.push(header, data);
    directory.push(centralHeader({ ...truth, ...central }, mode, zip64));
    offset += header.length + data.length;
  }
  const listing = Buffer.concat(directory);
  return Buffer.concat([...body, listing, endRecords(count, listing.length, offset, zip64)]);
}

function commonFields({ flags, method, crc, compressedSize, size, path, extra }) {
  const lengths = fields([2, Buffer.byteLength(path)], [2, extra.length]);
  return [fields([2, 20], [2, flags], [2, method], [4, 0x210000], [4, crc], [4, compressedSize], [4, size]), lengths];
}

function localHeader(entry) {
  return Buffer.concat([fields([4, 0x04034b50]), ...commonFields(entry), Buffer.from(entry.path), entry.extra]);
}

function centralHeader(entry, mode, zip64) {
  if (zip64) {
    const extra = fields([2, 1], [2, 24], [8, entry.size], [8, entry.compressedSize], [8, entry.offset]);
    entry = { ...entry, extra, size: 0xffffffff, compressedSize: 0xffffffff, offset: 0xffffffff };
  }
  const rest = fields([6, 0], [2, 0], [2, mode], [4, entry.offset]);
  const start = fields([4, 0x02014b50], [2, 0x314]);
  return Buffer.concat([start, ...commonFields(entry), rest, Buffer.from(entry.path), entry.extra]);
}

function endRecords(count, size, offset, zip64) {
  const end = (n, at) => fields([4, 0x06054b50], [4, 0], [2, n], [2, n], [4, size], [4, at], [2, 0]);
  if (!zip64) return end(count, offset);
  return Buffer.concat([
    fields([4, 0x06064b50], [8, 44], [2, 45], [2, 45], [8, 0], [8, count], [8, count], [8, size], [8, offset]),
    fields([4, 0x07064b50], [4, 0], [8, offset + size], [4, 1]),
    end(0xffff, 0xffffffff),
  ]);
}

export const sha256 = (bytes, encoding = "hex") => createHash("sha256").update(bytes).digest(encoding);

const coreMetadata = (name, version, lines) =>
  ["Metadata-Version: 2.1", `Name: ${name}`, `Version: ${version}`, ...lines, ""].join("\n");

/**
 * A wheel with a true RECORD, as `{ filename, bytes }`. `files` maps paths to content, where `{dist-info}` and `{data}`
 * stand for the versioned folders. `metadata` holds more header lines. `edit` may change the zip entries afterwards.
 */
export function buildWheel({ name = "demo", version = "1.0", tag = "py3-none-any", ...options } = {}) {
  const { files = {}, metadata = [], edit = (entries) => entries, zip } = options;
  const release = `${name.replaceAll("-", "_")}-${version}`;
  const entries = Object.entries({
    ...files,
    "{dist-info}/METADATA": files["{dist-info}/METADATA"] ?? coreMetadata(name, version, metadata),
    "{dist-info}/WHEEL": `Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: ${tag}\n`,
  }).map(([path, content]) => ({ path: path.replace(/^\{(dist-info|data)\}/, `${release}.$1`), content }));
  const cell = (path) => (/[",\r\n]/.test(path) ? `"${path.replaceAll('"', '""')}"` : path);
  const rows = entries.map(
    ({ path, content }) => `${cell(path)},sha256=${sha256(content, "base64url")},${Buffer.byteLength(content)}\n`,
  );
  const record = `${release}.dist-info/RECORD`;
  entries.push({ path: record, content: `${rows.join("")}${record},,\n` });
  return { filename: `${release}-${tag}.whl`, bytes: buildZip(edit(entries), zip) };
}

/** A gzipped tar of `{ path, content, type?, link? }` entries, with pax headers for long or non-ASCII names. */
export function buildTarGz(entries) {
  const blocks = entries.flatMap(({ path, content = "", type = "0", link = "" }) => {
    const entry = tarEntry(path, Buffer.from(content), type, link);
    if (/^[ -~]{0,100}$/.test(path)) return entry;
    const rest = Buffer.byteLength(` path=${path}\n`);
    const length = rest + String(rest + String(rest).length).length;
    return [...tarEntry("PaxHeader", Buffer.from(`${length} path=${path}\n`), "x", ""), ...entry];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

function tarEntry(path, bytes, type, link) {
  const header = Buffer.alloc(512);
  const octal = (value, width) => value.toString(8).padStart(width, "0");
  header.write(path, 0, 100);
  header.write(`0000644\u00000000000\u00000000000\0${octal(bytes.length, 11)}\0${octal(0, 11)}\0        ${type}`, 100);
  header.write(link, 157, 100);
  header.write("ustar\u000000", 257);
  const checksum = header.reduce((sum, byte) => sum + byte, 0);
  header.write(`${octal(checksum, 6)}\0`, 148);
  return [header, bytes, Buffer.alloc(-bytes.length & 511)];
}

export function buildSdist({ name = "demo", version = "1.0", files = {}, metadata = [] } = {}) {
  const entries = Object.entries({ "PKG-INFO": coreMetadata(name, version, metadata), ...files });
  const bytes = buildTarGz(entries.map(([path, content]) => ({ path: `${name}-${version}/${path}`, content })));
  return { filename: `${name}-${version}.tar.gz`, bytes };
}
