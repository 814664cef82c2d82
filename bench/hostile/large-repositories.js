// Repositories in which every file uses the package that is updated, and one line in a hundred files breaks.
import { buildWheel } from "../../test/support/archives.js";
import { checkoutOf } from "../../test/support/checkout.js";
import { startIndex } from "../../test/support/index-server.js";

const MAX_BYTES = 700_000_000;
const count = (length, make) => Array.from({ length }, (_, index) => make(index));

const KEPT = `class Reply:
    def json(self): return {}
class Client:
    def __init__(self, url, timeout=None): self.url = url
    def get(self, path, params=None) -> Reply: return Reply()
`;

const handler = (number) => `
def handler_${number}(request, limit=${number}):
    client = demo.Client(request.url, timeout=limit)
    reply = client.get("/items/${number}", params={"page": request.page})
    return [item["name"] for item in reply.json()["items"] if item]
`;

/** About 1.9 kB. */
function source(number) {
  return `import demo\n${number % 100 ? "" : "demo.gone()\n"}${count(8, (one) => handler(number + one)).join("")}`;
}

async function reviewOf(files) {
  const wheels = [`${KEPT}def gone(): pass\n`, KEPT].map((code, number) =>
    buildWheel({ version: `${number + 1}.0`, files: { "demo/__init__.py": code } }),
  );
  const index = await startIndex({ files: wheels });
  const code = Object.fromEntries(count(files, (number) => [`app/p${number % 200}/m${number}.py`, source(number)]));
  const { root } = checkoutOf({ ...code, "requirements.txt": "demo==1.0\n" }, { "requirements.txt": "demo==2.0\n" });
  return {
    args: ["review", "--format", "json"],
    cwd: root,
    env: { WHEELWATCH_INDEX_URL: index.url, WHEELWATCH_OSV_URL: index.osvUrl },
    mostBytes: MAX_BYTES,
    timeout: 300_000,
    close: () => index.close(),
  };
}

export const LARGE_REPOSITORIES = [
  ["10,000 files (19 MB) that all use the package", /used on 100 lines here/, () => reviewOf(10_000)],
  ["40,000 files (77 MB) that all use the package", /used on 400 lines here/, () => reviewOf(40_000)],
];
