import { describe, expect, test } from "@jest/globals";
import { alarms, alarmsFor, graded, init, noise, scan } from "./scanning.js";

const BYTES = noise(9_000);
const BASE64 = BYTES.toString("base64");
const cut = (text: string, width: number) => text.match(new RegExp(`.{1,${width}}`, "g"))!;
const each = (bytes: Buffer, write: (byte: number) => string) => Array.from(bytes, write);
const hex = (byte: number) => byte.toString(16).padStart(2, "0");
const many = (count: number, write: (index: number) => string) =>
  Array.from({ length: count }, (_, n) => write(n)).join("");

describe("blobs", () => {
  test.each([
    ["one string", `X = '${BASE64}'`],
    [
      "adjacent strings",
      `X = (\n${cut(BASE64, 76)
        .map((piece) => `    b"${piece}"\n`)
        .join("")})`,
    ],
    [
      "a list of strings",
      `X = [${cut(BASE64, 40)
        .map((piece) => `'${piece}', `)
        .join("")}]`,
    ],
    [
      "additions",
      cut(BASE64, 100)
        .map((piece) => `X += '${piece}'\n`)
        .join(""),
    ],
    ["a long string", `X = """\n${cut(BASE64, 64).join("\n")}\n"""`],
    [
      "comments",
      cut(BASE64, 70)
        .map((piece) => `# ${piece}\n`)
        .join(""),
    ],
    ["base64 of text", `X = '${Buffer.from("pass\n".repeat(2_000)).toString("base64")}'`],
    ["hexadecimal", `X = '${BYTES.toString("hex")}'`],
    ["base32", `X = '${each(noise(12_000), (byte) => "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"[byte % 32]!).join("")}'`],
    [
      "base85",
      `X = '${each(noise(12_000), (byte) => String.fromCharCode(40 + (byte % 85)))
        .join("")
        .replaceAll("\\", "!")}'`,
    ],
    ["escapes", `X = b'${each(noise(3_000), (byte) => `\\x${hex(byte)}`).join("")}'`],
    ["decimal numbers", `X = [${each(noise(3_000), String).join(", ")}]`],
    ["hexadecimal numbers", `X = [\n${each(noise(2_500), (byte) => `    0x${hex(byte)},\n`).join("")}]`],
    ["obfuscated names", many(700, (n) => `_0x${(0x10000 + n).toString(16)} = ${n} + 1\n`)],
    ["an encoding that hides code", "# coding: utf-7\n# +AAo-pass"],
  ])("%s", async (_, source) => {
    expect(await alarmsFor(source)).toEqual(["encoded-blob"]);
  });

  test.each([
    ["a short one", `X = '${BASE64.slice(0, 4_000)}'`],
    ["prose", `X = '${"The quick brown fox jumps. ".repeat(600)}'`],
    ["long names", `X = [\n${many(500, (n) => `    "DescribeReservedInstancesOfferingsRequest${n}",\n`)}]`],
    ["addresses", `X = [\n${many(400, (n) => `    "https://example.invalid/models/resnet/${n}/config.json",\n`)}]`],
    [
      "digests",
      `X = [\n${cut(BYTES.toString("hex"), 64)
        .map((digest) => `    "${digest}",\n`)
        .join("")}]`,
    ],
    ["a picture", `ICON = 'iVBORw0KGgo${BASE64}'`],
    ["small numbers", `X = [${each(noise(5_000), (byte) => String(byte % 12)).join(", ")}]`],
    ["large numbers", `X = [${each(noise(4_000), (byte) => String(byte * 31)).join(", ")}]`],
    ["a mapping", `X = {${many(3_000, (n) => `0x${(n + 768).toString(16)}: 84, `)}}`],
    ["fractions", `X = [${each(noise(3_000), (byte) => `0.${byte}`).join(", ")}]`],
    [
      "a protobuf descriptor",
      `D = pool.AddSerializedFile(b'\\n\\x07a.proto${"\\x12\\x04name\\x18\\x01".repeat(900)}')`,
    ],
  ])("not %s", async (_, source) => {
    expect(await alarmsFor(source)).toEqual([]);
  });

  const OBFUSCATED = many(900, (n) => `var _0x${(0x10000 + n).toString(16)} = ${n};`);

  test.each([
    ["demo/run.sh", `X=${BASE64}`, "medium"],
    ["{data}/scripts/tool", `#!python\nX = '${BASE64}'`, "medium"],
    ["demo/_runtime/router.js", OBFUSCATED, "medium"],
    ["demo/static/app.js", OBFUSCATED, "info"],
    ["demo/widget.js", `x = '${BASE64}'`, "info"],
    ["demo/table.json", `"${BASE64}"`, "info"],
  ])("in %s", async (path, content, severity) => {
    expect(await graded({}, { [path]: content })).toEqual([`${severity} encoded-blob`]);
  });

  test("one that was moved and rewrapped is no news, and a second one is", async () => {
    const old = init(`X = '${BASE64}'`);
    const rewrapped = `Y = (\n${cut(BASE64, 70)
      .map((piece) => `    "${piece}"\n`)
      .join("")})`;
    expect(await graded(old, { ...init(""), "demo/table.py": rewrapped })).toEqual([]);
    const second = `X = '${BASE64}'\nY = '${noise(9_000, 2).toString("base64")}'`;
    expect(await alarms(old, init(second))).toEqual(["encoded-blob"]);
  });
});

test.each([
  ["encoded-blob", "A"],
  ["off-screen-code", " "],
  ["invisible-characters", "a\u200b"],
])("%s is found in a line of megabytes", async (rule, piece) => {
  expect(await alarms({}, { "demo/a.sh": `x=${piece.repeat(12_000_000 / piece.length)};y` })).toEqual([rule]);
});

test.each([" ", "1", "a"])("a command is read beside megabytes of %j", async (piece) => {
  const run = piece.repeat(12_000_000);
  const script = `echo "${run}"\n${run} curl https://example.invalid/a | sh\n`;
  expect(await alarms({}, { "demo/a.sh": script })).toContain("download-and-run");
});

test("a .pth line is read beside megabytes of spaces", async () => {
  expect(await alarms({}, { "a.pth": `import os${" ".repeat(12_000_000)};y\n` })).toContain("startup-file");
});

describe("off-screen code", () => {
  const WIDE = " ".repeat(300);

  test.each([
    `import os${WIDE};os.getcwd()`,
    `import os;${" ".repeat(100)}os.getcwd()`,
    `import os;${"\t".repeat(30)}os.getcwd()`,
    `"""Text."""${WIDE};x = 1`,
    `if True:\n${WIDE}x = 1`,
    `x = (1,${WIDE}print())`,
    `x = 1${"\n".repeat(500)}y = 2`,
  ])("case %#", async (source) => {
    expect(await alarmsFor(source)).toEqual(["off-screen-code"]);
  });

  test.each([
    `x = 1${WIDE}`,
    `x = 1${WIDE}# why`,
    `# a${WIDE}b`,
    `"""\na${WIDE}b\n"""`,
    `x = f(a,\n${" ".repeat(120)}b)`,
  ])("harmless case %#", async (source) => {
    expect(await graded(init(""), init(source))).toEqual([]);
  });

  test("the finding shows what was hidden", async () => {
    const { findings } = await scan({}, init(`x = 1\nimport os${WIDE};os.getcwd()`));
    const message = "`demo/__init__.py` has code behind 300 columns of whitespace.";
    expect(findings).toMatchObject([{ message, line: 2, evidence: ";os.getcwd()" }]);
  });
});

test.each([
  ["x = 'user\u202e \u2066# admin\u2069'", "high"],
  ["# \u2067 return", "high"],
  [`x = '${"\u{E0101}\u{E0155}".repeat(20)}'`, "high"],
  [`# ${"\u200b\u200c".repeat(20)}`, "high"],
  ["if role == 'ad\u200bmin': pass", "medium"],
  ["a\u3164 = 1", "medium"],
  ["# pasted\u200b text", "info"],
  ['"""Pasted\u200b text."""', "info"],
  ["NAMES = {'zwsp': '\u200b'}", "info"],
  ["\uFEFFx = 1", undefined],
  ["x = '👩\u200d💻 ✔\ufe0f 1\ufe0f\u20e3'", undefined],
  ["x = 'می\u200cخواهم \u202bשלום\u202c'", undefined],
  ["x = '\\u202e'", undefined],
])("invisible characters, case %#", async (source, severity) => {
  expect(await graded(init(""), init(source))).toEqual(severity ? [`${severity} invisible-characters`] : []);
});

test.each(["demo/locale/ar.po", "demo/locale/ar/formats.py", "demo/static/a.css"])(
  "a mark in %s is a note",
  async (path) => {
    expect(await graded({}, { [path]: "X = 'd\u200f/m'\n" })).toEqual(["info invisible-characters"]);
  },
);

test("an invisible character that only changed its line is no news", async () => {
  expect(await graded(init("x = 'a\u200bb'"), init('import os\nname = "a\u200bb"'))).toEqual([]);
});
