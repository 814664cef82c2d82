import { expect, test } from "@jest/globals";
import { buildWheel } from "../support/archives.js";
import { wheelwatch } from "../support/sandbox.js";
import { save } from "../support/update.js";

const NAMES = ["::error::x", "##[error]x", "##vso[task.complete]x", "::stop-commands::x"];
const files = Object.fromEntries(NAMES.map((name) => [name, `${name}\n`]));
const context = (last: string) => ({ "demo/a.txt": `${NAMES.join("\n")}\n${last}\n` });
const [OLD, NEW] = [
  buildWheel({ version: "1.0", files: context("1") }),
  buildWheel({ version: "2.0", files: { ...files, ...context("2") } }),
].map(save);

test.each(["text", "diff", "markdown", "json"])(
  "no line of --format %s is a command to a CI runner",
  async (format) => {
    const { stdout } = await wheelwatch(["diff", OLD, NEW, "--format", format]);
    expect(stdout).toContain("error");
    expect(stdout).not.toMatch(/^\s*::(?:error|stop)|##(?:vso)?\[/m);
  },
);

test("JSON still gives the names as they are", async () => {
  const { stdout } = await wheelwatch(["diff", OLD, NEW, "--format", "json"]);
  expect(JSON.parse(stdout).files.map(({ path }) => path)).toEqual(expect.arrayContaining(NAMES));
});
