import { describe, expect, test } from "@jest/globals";
import fc from "fast-check";
import { parseIndexList } from "../../src/index/list.js";
import { parseNetrc } from "../../src/index/netrc.js";
import { parseHtmlPage } from "../../src/index/simple/html-page.js";
import { parseJsonPage } from "../../src/index/simple/json-page.js";

const SEEDED = { seed: 7, numRuns: 300 };
const textFrom = (...pieces: string[]) =>
  fc
    .array(fc.oneof(fc.constantFrom(...pieces), fc.string({ maxLength: 3 })), { size: "medium" })
    .map((parts) => parts.join(""));

describe("an HTML page", () => {
  test("is read however it is written", () => {
    const page = parseHtmlPage(`<META NAME=pypi:repository-version CONTENT=1.1><base href="/one/"><base href="/two/">
      <!-- <a href="hidden-1.0.zip"> --><script>"<a href='script-1.0.zip'>"</script>
      <A HREF='x/demo-1.0%2Bcpu.zip?a=1&amp;b=2#egg=demo&SHA256=AB' data-yanked data-size=5
         data-upload-time="2025-01-02T03:04:05.123456Z">demo-1..&gt;<a name=top>`);
    expect(page).toMatchObject({ apiVersion: "1.1", base: "/one/" });
    expect(page.files).toMatchObject([
      {
        filename: "demo-1.0+cpu.zip",
        hashes: { sha256: "ab" },
        yanked: "",
        size: 5,
        uploaded: Date.UTC(2025, 0, 2, 3, 4, 5),
      },
    ]);
  });

  test("is never refused", () => {
    const html = textFrom(
      "<a ",
      "href=",
      '"',
      ">",
      "#",
      "%",
      "&#x110000;",
      "&amp",
      "<base ",
      "<!--",
      "data-size=",
      "</",
    );
    expect(
      fc.check(
        fc.property(html, (text) => parseHtmlPage(text).files.every(({ link }) => link !== "")),
        SEEDED,
      ).counterexample,
    ).toBeNull();
  });
});

describe("a JSON page", () => {
  test.each([{ "project-status": { status: "archived" } }, { meta: { "project-status": "archived" } }])(
    "has its status in %j",
    (fields) => {
      expect(parseJsonPage(JSON.stringify({ files: [], ...fields })).status).toBe("archived");
    },
  );

  test("may hold anything in any field", () => {
    const keys = ["filename", "url", "hashes", "size", "upload-time", "yanked", "provenance"];
    const file = fc.record(Object.fromEntries(keys.map((key) => [key, fc.jsonValue({ maxDepth: 1 })])));
    const page = fc.record({ files: fc.array(fc.oneof(file, fc.jsonValue()), { maxLength: 3 }), meta: fc.jsonValue() });
    const holds = (value) =>
      parseJsonPage(JSON.stringify(value)).files.every(
        ({ filename, size = 1 }) => typeof filename === "string" && size > 0,
      );
    expect(fc.check(fc.property(page, holds), SEEDED).counterexample).toBeNull();
  });
});

describe(".netrc", () => {
  test.each([
    "machine Host login me password p#w",
    "# note\r\nmachine host\r\n\tlogin me # who\r\n\tpassword p#w  \r\n",
    'macdef init\nmachine host login no\n\nmachine host password "p#w" user "\\me"',
    "machine other login x password y machine host login me account z password p#w default login a password b",
  ])("%j", (text) => expect(parseNetrc(text).machines.get("host")).toEqual({ username: "me", password: "p#w" }));

  test("is never refused", () => {
    const netrc = textFrom("machine ", "login ", "password ", "default ", "macdef ", '"', "\\", "#", "\n");
    expect(
      fc.check(
        fc.property(netrc, (text) => parseNetrc(text).machines.size <= text.length),
        SEEDED,
      ).counterexample,
    ).toBeNull();
  });
});

describe("the index list", () => {
  const parse = (text: string) => parseIndexList(Buffer.from(text), { TOKEN: "from-env\n" });
  const entry = (...lines: string[]) =>
    ["indexes:", "  - url: https://Pkgs.example:443/simple", ...lines.map((line) => `    ${line}`)].join("\n");

  test("is normalised, and keeps secrets as they are written", () => {
    const text = entry(
      "username: 0123",
      "password: { env: TOKEN }",
      "repositories: [Acme/*]",
      'file-hosts: ["*.cdn.example", "http://h:81"]',
    );
    expect(parse(text)).toEqual([
      {
        url: "https://pkgs.example/simple/",
        credentials: { username: "0123", password: "from-env" },
        repositories: ["acme/*"],
        fileHosts: ["https://*.cdn.example", "http://h:81"],
      },
    ]);
  });

  test.each(["", "# none yet\n", "indexes:\n"])("%j is empty", (text) => expect(parse(text)).toEqual([]));

  test.each([
    [entry("pasword: hunter2"), "line 3: `indexes` has an unknown key, `pasword`"],
    [entry('password: "hunter2'), "line 3: it is not valid YAML"],
    [entry("password: *hunter2"), "put a value that starts with * in quotes"],
    [entry("password: { env: hunter2 }"), "line 3: `password` names an environment variable that is not set"],
    [entry("password: ${hunter2}"), "write { env: NAME }"],
    [entry("repositories: hunter2"), "`repositories` must be a list"],
    [entry("repositories: [hunter2]"), "must be like owner/name"],
    [entry("public: hunter2"), "`public` must be true or false"],
    [
      "indexes:\n  - url: https://me:hunter2@host/",
      "line 2: `url` must be an http or https address, with no credentials",
    ],
    ["version: 2\nindexes: []", "`version` must be 1"],
    ["[".repeat(20_000), "the index list"],
  ])("mistake %# is named, and its value is not", (text, message) => {
    expect(() => parse(text)).toThrow(message);
    expect(() => parse(text)).not.toThrow("hunter2");
  });

  test("is read, or refused with our own error", () => {
    const yaml = textFrom(
      "indexes:",
      "\n  - ",
      "url: ",
      "http://h/",
      "\n    ",
      "password: ",
      "{",
      "[",
      "&a ",
      "*a",
      "!!binary ",
      "? ",
    );
    const outcome = (text: string) => {
      try {
        return Array.isArray(parse(text));
      } catch (error) {
        return error.code === "config";
      }
    };
    expect(fc.check(fc.property(yaml, outcome), { ...SEEDED, numRuns: 100 }).counterexample).toBeNull();
  });
});
