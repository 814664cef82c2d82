import { checkoutOf } from "../../test/support/checkout.js";

const MB = 1_000_000;
const PIN = { "requirements.txt": "demo==1.0\n" };
const lines = (length, make) => Array.from({ length }, (_, index) => make(index)).join("\n");

const bumpsOf = (before, after) => ({ args: ["bumps", "--head", "HEAD"], cwd: checkoutOf(before, after).root });
const conda = (text) =>
  bumpsOf({ "environment.yml": "dependencies: [{pip: [demo==1.0]}]" }, { "environment.yml": text });

export const REPOSITORIES = [
  [
    "a requirements line of 100 MB",
    /past the limit of 64 MB/,
    () => bumpsOf(PIN, { "requirements.txt": "a".repeat(100 * MB) }),
  ],
  [
    "a requirement with 10 MB of spaces",
    /past the limit of 100 kB/,
    () => bumpsOf(PIN, { "requirements.txt": `demo${" ".repeat(10 * MB)}=` }),
  ],
  [
    "TOML a million levels deep",
    /[Nn]ot checked/,
    () => bumpsOf({ "uv.lock": "version = 1\n" }, { "uv.lock": `version = 1\na = ${"[".repeat(MB)}${"]".repeat(MB)}` }),
  ],
  ["YAML a million levels deep", /[Nn]ot checked/, () => conda(`dependencies: ${"[".repeat(MB)}pip${"]".repeat(MB)}`)],
  [
    "YAML aliases that multiply",
    /[Nn]ot checked/,
    () =>
      conda(
        `${lines(30, (n) => `a${n}: &a${n} [${(n ? `*a${n - 1}, ` : "x, ").repeat(9)}]`)}\ndependencies: [{pip: *a29}]`,
      ),
  ],
  [
    "an include cycle",
    /demo 1\.0 → 2\.0/,
    () =>
      bumpsOf(
        { "requirements.txt": "-r a.txt", "a.txt": "-r requirements.txt\ndemo==1.0" },
        { "a.txt": "-r requirements.txt\ndemo==2.0" },
      ),
  ],
  [
    "an include that leaves the repository",
    /[Nn]ot checked/,
    () => bumpsOf(PIN, { "requirements.txt": "demo==1.0\n-r ../../outside.txt" }),
  ],
  [
    "a link that leaves the repository",
    /[Nn]ot checked/,
    () => bumpsOf(PIN, { "requirements.txt": { link: "../outside.txt" } }),
  ],
  [
    "3,000 changed files, half of them requirements",
    /demo 1\.0 → 2\.0/,
    () => {
      const side = (version) =>
        Array.from({ length: 3000 }, (_, n) => [
          `s${n >> 1}/${n % 2 ? "a.py" : "requirements.txt"}`,
          `demo==${version}\n`,
        ]);
      return bumpsOf(Object.fromEntries(side("1.0")), Object.fromEntries(side("2.0")));
    },
  ],
];
