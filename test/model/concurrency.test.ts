import { expect, test } from "@jest/globals";
import { createLimiter } from "../../src/model/concurrency.js";

test("waiting tasks start by priority, and those of one priority in the order of asking", async () => {
  const inTurn = createLimiter(1);
  const started: string[] = [];
  const priorities = { running: 0, plain: undefined, large: 5, largest: 9, "large too": 5 };
  await Promise.all(
    Object.entries(priorities).map(([name, priority]) => inTurn(async () => started.push(name), undefined, priority)),
  );
  expect(started).toEqual(["running", "largest", "large", "large too", "plain"]);
});
