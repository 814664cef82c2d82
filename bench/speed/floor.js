// The least that a diff in Node must do: start, list both archives, and inflate the members whose CRCs differ.
import { readFileSync } from "node:fs";
import { inflateRawSync } from "node:zlib";

function list(zip) {
  const members = new Map();
  for (let at = zip.readUInt32LE(zip.length - 6); zip.readUInt32LE(at) === 0x02014b50;) {
    const [name, extra, comment] = [28, 30, 32].map((field) => zip.readUInt16LE(at + field));
    members.set(zip.toString("utf8", at + 46, at + 46 + name), { zip, at, crc: zip.readUInt32LE(at + 16) });
    at += 46 + name + extra + comment;
  }
  return members;
}

function inflate({ zip, at }) {
  const header = zip.readUInt32LE(at + 42);
  const start = header + 30 + zip.readUInt16LE(header + 26) + zip.readUInt16LE(header + 28);
  if (zip.readUInt16LE(at + 10) === 8) inflateRawSync(zip.subarray(start, start + zip.readUInt32LE(at + 20)));
}

const sides = process.argv.slice(2).map((path) => list(readFileSync(path)));
for (const [side, other] of [sides, sides.toReversed()]) {
  for (const [name, member] of side) {
    if (other.get(name)?.crc !== member.crc && !name.endsWith(".so")) inflate(member);
  }
}
