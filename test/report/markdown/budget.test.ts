import { expect, test } from "@jest/globals";
import {
  byPriority,
  firstOf,
  fixed,
  framed,
  optional,
  shareEqually,
  upTo,
} from "../../../src/report/markdown/budget.js";

const letters = (letter: string, most: number) => upTo(most, (count) => letter.repeat(count));
const rest = (count: number) => `+${count}`;

test("a block takes the longest form that fits, counted in bytes", () => {
  expect(letters("é", 10)(7)).toBe("ééé");
  expect(firstOf(fixed("long form"), fixed("short"), fixed("s"))(5)).toBe("short");
});

test("a frame goes with its content", () => {
  expect([5, 2].map(framed("[", letters("a", 9), "]"))).toEqual(["[aaa]", ""]);
});

test("an optional block is not prepared without room", () => {
  let prepared = 0;
  const block = optional(() => fixed(`form ${++prepared}`));
  expect([block(0), prepared]).toEqual(["", 0]);
  expect([block(3), block(9)]).toEqual(["", "form 1"]);
});

test("priority decides who is served, and not who is read first", () => {
  const block = byPriority([
    [2, letters("a", 5)],
    [1, letters("b", 5)],
    [3, fixed("!")],
  ]);
  expect(block(8)).toBe("aabbbbb!");
});

test("what a small block leaves is shared equally by the large ones", () => {
  expect(shareEqually([letters("a", 99), letters("b", 2), letters("c", 99)], 1, rest)(14)).toBe("aaaaabbccccc");
});

test("blocks that would get too little are counted", () => {
  const blocks = ["a", "b", "c", "d"].map((letter) => letters(letter, 99));
  expect(shareEqually(blocks, 4, rest)(12)).toBe("aaaaabbbbb+2");
  expect(shareEqually(blocks, 1, rest, 1)(6)).toBe("aaaa+3");
});
