import { expect, test } from "@jest/globals";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { ROOT } from "../support/sandbox.js";

const read = (path: string) => readFileSync(join(ROOT, path), "utf8");

test.each(["PRIVATE_KEY_PATH", "WHEELWATCH_INDEXES"])("in a container, %s names a file that is mounted", (name) => {
  const { server, worker } = parse(read("compose.yml"), { merge: true }).services;
  for (const { volumes, environment } of [server, worker]) {
    const { target } = volumes.find(({ source }) => source?.startsWith(`\${${name}`));
    expect(environment[name]).toBe(`\${${name}:+${target}}`);
  }
  expect(read("docs/deployment.md")).toMatch(new RegExp(String.raw`--volume "\S+:(\S+):ro" --env ${name}=\1 `));
});
