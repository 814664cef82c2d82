import { expect, test } from "@jest/globals";
import { buildWheel } from "../../support/archives.js";
import { graded, noise } from "./scanning.js";

/** A header and zeros. */
const binary = (hex: string) => Buffer.concat([Buffer.from(hex.replaceAll(" ", ""), "hex"), Buffer.alloc(300)]);
const elf = (type: string) => binary(`7f454c46 020101 ${"00".repeat(9)} ${type}00`);
const pe = (flags: string) => binary(`4d5a ${"00".repeat(58)} 40000000 50450000 ${"00".repeat(18)} ${flags}`);
const machO = (type: string) => binary(`cffaedfe 0c000001 00000000 ${type}000000`);
const [PROGRAM, LIBRARY, DLL, BYTECODE] = [elf("02"), elf("03"), pe("0220"), binary("a70d0d0a")];

test.each([
  ["demo/a.py", DLL, "high disguised-binary"],
  ["demo/a.json", LIBRARY, "high disguised-binary"],
  ["demo/logo.png", machO("02"), "high disguised-binary"],
  ["demo/a.txt", BYTECODE, "high disguised-binary"],
  ["demo/a.txt", binary("504b0304"), "medium disguised-binary"],
  ["demo/a.py", noise(3_000), "medium disguised-binary"],
  ["demo/helper", PROGRAM, "medium new-executable"],
  ["demo/helper", LIBRARY, "medium new-executable"],
  ["demo/helper.exe", pe("0200"), "medium new-executable"],
  ["demo/helper.bin", binary("cafebabe 00000002"), "medium new-executable"],
  ["{data}/scripts/tool", machO("02"), "medium new-executable"],
  ["demo/fast.so", PROGRAM, "medium new-executable"],
  ["demo/helper.dll", DLL, "medium new-executable"],
  ["demo/fast.abi3.so", LIBRARY, "info compiled-extension"],
  ["demo/fast.cp312-win_amd64.pyd", DLL, "info compiled-extension"],
  ["demo.libs/libz-0a1b2c3d.so.1.3", LIBRARY, "info compiled-extension"],
  ["demo/.dylibs/libz.dylib", machO("06"), "info compiled-extension"],
  ["demo/extra.pyc", BYTECODE, "medium orphan-bytecode"],
  ["demo/__pycache__/extra.cpython-312.pyc", BYTECODE, "medium orphan-bytecode"],
  ["demo/__pycache__/core.cpython-312.pyc", binary("a70d0d0a 01"), "medium orphan-bytecode"],
  ["demo/__pycache__/core.cpython-312.pyc", BYTECODE, undefined],
  ["demo/A.class", binary("cafebabe 00000041"), undefined],
  ["demo/table.dat", noise(3_000), undefined],
  ["demo/wide.txt", Buffer.from("some text".repeat(20), "utf16le"), undefined],
  ["demo/codes.txt", Buffer.from("MZ is Mozambique. ".repeat(9)), undefined],
])("case %#: a new %s", async (path, content, expected) => {
  const kept = { "demo/core.py": "x = 1\n" };
  expect(await graded(kept, { ...kept, [path]: content })).toEqual(expected ? [expected] : []);
});

const rebuilt = (bytes: Buffer) => Buffer.concat([bytes, noise(5_000)]);

test.each([
  [{ "demo/tool": PROGRAM }, { "demo/tool": rebuilt(PROGRAM) }, []],
  [{ "demo/tool-1.2": PROGRAM }, { "demo/bin/tool-1.3": rebuilt(PROGRAM) }, []],
  [{ "demo.libs/libz-0a1b2c3d.so": LIBRARY }, { "demo.libs/libz-ffee0011.so": rebuilt(LIBRARY) }, []],
  [{ "demo/a.pyc": BYTECODE }, { "demo/a.pyc": rebuilt(BYTECODE) }, []],
  [{ "demo/tool": PROGRAM }, { "demo/tool": PROGRAM, "demo/tool2": rebuilt(PROGRAM) }, ["medium new-executable"]],
  [{ "demo/tool": "#!/bin/sh\n" }, { "demo/tool": PROGRAM }, ["medium new-executable"]],
  [{ "demo/a.so": LIBRARY }, { "demo/a.so": LIBRARY, "demo/z.dll": DLL }, ["info compiled-extension"]],
])("case %#: beside the old release's binaries", async (old, now, expected) => {
  expect(await graded(old, now)).toEqual(expected);
});

test("a program is expected in an added wheel for one platform, and not in one for any", async () => {
  const files = { "{data}/scripts/tool": PROGRAM };
  expect(await graded(null, buildWheel({ files, tag: "py3-none-linux_x86_64" }))).toEqual(["info new-executable"]);
  expect(await graded(null, files)).toEqual(["medium new-executable"]);
});
