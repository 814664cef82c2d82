import { expect, test } from "@jest/globals";
import { readIndexConfig } from "../../src/config/index-config.js";
import { fileWith } from "../index/harness.js";

// Reading the configuration makes no request.
const read = (env, mode: "cli" | "server" = "cli") => readIndexConfig(env, { mode, dataDir: "data" });
const listOf = (...indexes: unknown[]) => fileWith(JSON.stringify({ indexes }));
const [UV, PIP, PYPI] = ["https://uv.example/simple/", "https://pip.example/simple/", "https://pypi.org/simple/"];

test.each([
  [{ WHEELWATCH_INDEX_URL: "https://own.example/x", UV_DEFAULT_INDEX: UV }, "cli", "https://own.example/x/"],
  [{ WHEELWATCH_INDEX_URL: "", UV_DEFAULT_INDEX: `corp=${UV}`, PIP_INDEX_URL: PIP }, "cli", UV],
  [{ PIP_INDEX_URL: PIP }, "cli", PIP],
  [{ PIP_INDEX_URL: PIP }, "server", PYPI],
  [{ PIP_INDEX_URL: "https://pypi.python.org/simple" }, "cli", PYPI],
] as const)("with %j, the %s's default index is %s", async (env, mode, url) => {
  expect((await read(env, mode)).defaultIndex.url).toBe(url);
});

test("PyPI has its file host, is public, and gets nothing from .netrc", async () => {
  const { defaultIndex } = await read({
    NETRC: fileWith("machine pypi.org login a password b default login c password d"),
  });
  expect(defaultIndex).toMatchObject({
    fileHosts: ["https://files.pythonhosted.org"],
    privatePackages: [],
    credentials: { size: 0 },
  });
});

test("a mirror has no file host but its own, and its user name may be empty", async () => {
  const { defaultIndex } = await read({ WHEELWATCH_INDEX_URL: "https://:t%2Fk%n@mirror.example/simple" });
  expect(defaultIndex).toMatchObject({ url: "https://mirror.example/simple/", fileHosts: [], privatePackages: ["*"] });
  expect([...defaultIndex.credentials]).toEqual([["https://mirror.example", { username: "", password: "t/k%n" }]]);
});

test.each([
  [undefined, "https://api.osv.dev/"],
  ["https://osv.example/v1", "https://osv.example/"],
  ["off", undefined],
])("WHEELWATCH_OSV_URL=%s", async (value, url) =>
  expect((await read({ WHEELWATCH_OSV_URL: value })).osv?.url).toBe(url),
);

test.each([
  [{ WHEELWATCH_INDEX_URL: "ftp://me:hunter2@host/" }, "is not a valid http or https address"],
  [{ WHEELWATCH_INDEX_URL: "https://me:12/hunter2@host/" }, "is not a valid http or https address"],
  [{ WHEELWATCH_INDEXES: "no-such-file" }, "cannot be read (ENOENT)"],
  [{ WHEELWATCH_INDEXES: listOf({ url: UV, password: "hunter2" }) }, "which repositories may use uv.example"],
])("a server refuses to start with mistake %#", async (env, message) => {
  const error = await read(env, "server").catch((thrown) => thrown);
  expect(error).toMatchObject({ code: "config", message: expect.stringContaining(message) });
  expect(error.message).not.toMatch("hunter2");
});

test("PyTorch's index has its three file hosts, and no release dates", async () => {
  const url = "https://download.pytorch.org/whl/cu128/";
  expect((await read({ WHEELWATCH_INDEXES: listOf({ url, public: true }) })).otherIndexes).toMatchObject([
    {
      fileHosts: ["https://download-r2.pytorch.org", "https://pypi.nvidia.com", "https://files.pythonhosted.org"],
      hasUploadTimes: false,
    },
  ]);
});
