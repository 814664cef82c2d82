import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { decodeText } from "../../src/python/encoding.js";

const TEXT = "café 🐍\n";
const utf16 = () => Buffer.from(`\uFEFF${TEXT}`, "utf16le");
const utf32 = () => Buffer.from(Uint32Array.from(`\uFEFF${TEXT}`, (character) => character.codePointAt(0)!).buffer);
const bytes = (text: string) => Buffer.from(text, "latin1");

test.each([
  ["UTF-8", Buffer.from(TEXT), TEXT],
  ["UTF-8 with a mark", Buffer.from(`\uFEFF${TEXT}`), TEXT],
  ["UTF-16 LE", utf16(), TEXT],
  ["UTF-16 BE", utf16().swap16(), TEXT],
  ["UTF-32 LE", utf32(), TEXT],
  ["UTF-32 BE", utf32().swap32(), TEXT],
  ["Latin-1", bytes("caf\xe9"), "café"],
  ["a coding comment", bytes("#!x\n# coding: cp1251\n\xe0"), "#!x\n# coding: cp1251\nа"],
  ["Python's name for an encoding", bytes("# coding=latin_1\n\xc3\xa9"), "# coding=latin_1\nÃ©"],
  ["a comment on the third line", bytes("\n\n# coding: cp1251\n\xe0"), "\n\n# coding: cp1251\nà"],
  ["an unknown encoding", Buffer.from("# coding: nonsense\né"), "# coding: nonsense\né"],
  ["a false claim of UTF-16", Buffer.from("# coding: utf-16\né"), "# coding: utf-16\né"],
])("decodes %s", (_, encoded, text) => {
  expect(decodeText(encoded)).toBe(text);
});

test("decodes any bytes, and leaves them as they were", () => {
  const marks = fc.constantFrom<number[]>([], [0xfe, 0xff], [0xff, 0xfe], [0xff, 0xfe, 0, 0], [0, 0, 0xfe, 0xff]);
  const decodes = fc.property(marks, fc.uint8Array(), (mark, rest) => {
    const encoded = Uint8Array.of(...mark, ...rest);
    expect(decodeText(encoded).length).toBeLessThanOrEqual(encoded.length);
    expect([...encoded]).toEqual([...mark, ...rest]);
  });
  fc.assert(decodes, { seed: 263 });
});
