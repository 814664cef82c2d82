// Installs the project as a user would, outside the checkout. Only npm itself may leave loopback, for its registry.
import { describe, expect, test } from "@jest/globals";
import { execFile } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { parse } from "yaml";
import { buildWheel } from "../support/archives.js";
import { checkoutOf } from "../support/checkout.js";
import { startIndex } from "../support/index-server.js";
import { ROOT, scratchFolder, wheelwatch } from "../support/sandbox.js";
import { startStack } from "../support/service.js";
import { save } from "../support/update.js";

const TEN_MINUTES = 600_000;
const run = async (cwd, program, ...args) => (await promisify(execFile)(program, args, { cwd })).stdout;
const files = [
  buildWheel({ version: "1.0", files: { "demo/__init__.py": "def gone(): ...\n" } }),
  buildWheel({ version: "2.0", files: { "demo/__init__.py": "" } }),
];

/** A repository of the files that git tracks here, as they are on disk. */
async function copyOfProject() {
  const { root, commit } = checkoutOf({}, {});
  const paths = (await run(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")).split("\0");
  for (const path of paths.filter((each) => each && existsSync(join(ROOT, each))))
    cpSync(join(ROOT, path), join(root, path));
  commit({});
  return root;
}

async function tarball() {
  const [root, destination] = [await copyOfProject(), scratchFolder()];
  await run(root, "npm", "ci", "--ignore-scripts");
  await run(root, "npm", "pack", "--pack-destination", destination);
  return join(destination, readdirSync(destination)[0]);
}

const gitUrl = async () => `git+${pathToFileURL(await copyOfProject()).href}`;

describe.each([
  ["a tarball", tarball],
  ["a git URL", gitUrl],
])("installed from %s", (_, source) => {
  test(
    "it compares two wheels, answers a webhook and serves the diff",
    async () => {
      const home = scratchFolder();
      writeFileSync(join(home, "package.json"), "{}");
      await run(home, "npm", "install", await source());
      const entry = join(home, "node_modules/.bin/wheelwatch");
      const shipped = ["app.yml", "schemas/report.schema.json", "schemas/settings.schema.json"];
      expect(shipped.filter((path) => !existsSync(join(home, "node_modules/wheelwatch", path)))).toEqual([]);

      const { stdout } = await wheelwatch(["diff", ...files.map(save), "--format", "json"], { entry });
      expect(JSON.parse(stdout).api).toEqual([
        { kind: "removed", name: "demo.gone", path: "demo/__init__.py", line: 1 },
      ]);

      const stack = await startStack({ files, entry, env: { WHEELWATCH_PUBLIC_URL: "http://localhost" } });
      try {
        const before = { "requirements.txt": "demo==1.0\n", "app.py": "from demo import gone\n" };
        const pull = stack.github.createRepository("acme/shop", before).openPull({ "requirements.txt": "demo==2.0\n" });
        await stack.send(pull.event("opened"));
        expect(pull.comments).toMatchObject([{ body: expect.stringContaining("app.py:1") }]);
        const page = await fetch(stack.server.url + /\(http:\/\/localhost([^)#]+)/.exec(pull.comments[0].body)?.[1]);
        expect(await page.text()).toContain("def gone()");
      } finally {
        await stack.close();
      }
    },
    TEN_MINUTES,
  );
});

test(
  "the Action's set-up installs under 60 MB, and among it every library that a review imports",
  async () => {
    const root = await copyOfProject();
    const [setUp] = parse(readFileSync(join(root, "action.yml"), "utf8")).runs.steps;
    await run(root, "bash", "-ec", setUp.run);
    expect(Number.parseInt(await run(root, "du", "-sm", "node_modules"))).toBeLessThanOrEqual(60);

    const sources = readdirSync(join(root, "src"), { recursive: true, encoding: "utf8" })
      .filter((path) => path.endsWith(".ts") && !/^(service|report\/html)\//.test(path))
      .map((path) => readFileSync(join(root, "src", path), "utf8"));
    const { dependencies } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
    const isImported = (name) => sources.some((text) => new RegExp(`(from |import\\()"${name}["/]`).test(text));
    const missing = Object.keys(dependencies).filter((name) => !existsSync(join(root, "node_modules", name)));
    expect(missing).toContain("probot");
    expect(missing.filter(isImported)).toEqual([]);

    const index = await startIndex({ files });
    const { stdout } = await wheelwatch(["diff", "demo", "1.0", "2.0", "--format", "json"], {
      entry: join(root, "dist/cli/main.js"),
      env: { WHEELWATCH_INDEX_URL: index.url },
    }).finally(() => index.close());
    expect(JSON.parse(stdout).api).toMatchObject([{ kind: "removed", name: "demo.gone" }]);
  },
  TEN_MINUTES,
);
