// How long it takes to find the bumps in a large lock, and whether that grows in step with its size.
import { createHash } from "node:crypto";
import { findBumps } from "../../src/bumps/find-bumps.ts";
import { parseInThisThread } from "../../src/review/parsing.ts";
import { ratioRow, sideBySide } from "./measure.js";

const SIZES = [20_000, 2_000];
const BYTES_PER_PACKAGE = 2_500;
const BUMPED_EVERY = 100;

const FORMATS = {
  "uv.lock": {
    file: ({ url, hash }) =>
      `    { url = "${url}", hash = "sha256:${hash}", size = 123456, upload-time = "2025-01-01T00:00:00Z" },`,
    entry: ({ name, version, needs }, files) =>
      `[[package]]\nname = "${name}"\nversion = "${version}"\nsource = { registry = "https://pypi.org/simple" }\n` +
      `dependencies = [{ name = "${needs}" }]\nwheels = [\n${files.join("\n")}\n]\n`,
    whole: (entries) => `version = 1\n\n${entries.join("\n")}`,
  },
  "poetry.lock": {
    file: ({ filename, hash }) => `    {file = "${filename}", hash = "sha256:${hash}"},`,
    entry: ({ name, version }, files) =>
      `[[package]]\nname = "${name}"\nversion = "${version}"\nfiles = [\n${files.join("\n")}\n]\n`,
    whole: (entries) => `${entries.join("\n")}\n[metadata]\nlock-version = "2.1"\n`,
  },
  "Pipfile.lock": {
    file: ({ hash }) => `                "sha256:${hash}"`,
    entry: ({ name, version }, files) =>
      `"${name}": {\n"hashes": [\n${files.join(",\n")}\n],\n"version": "==${version}"\n}`,
    whole: (entries) => `{"_meta": {}, "default": {\n${entries.join(",\n")}\n}}`,
  },
  "requirements.txt": {
    file: ({ hash }) => `    --hash=sha256:${hash}`,
    entry: ({ name, version, needs }, files) => `${name}==${version} \\\n${files.join(" \\\n")}\n    # via ${needs}`,
    whole: (entries) => entries.join("\n"),
  },
};

function generate(format, packages, bumped) {
  const entries = Array.from({ length: packages }, (_, n) => {
    const release = {
      name: `package${n}`,
      version: bumped && n % BUMPED_EVERY === 0 ? "1.1.0" : "1.0.0",
      needs: `package${n >> 1}`,
    };
    const files = [];
    for (let bytes = 100; bytes < BYTES_PER_PACKAGE - 50; bytes += files.at(-1).length + 2) {
      const filename = `${release.name}-${release.version}-cp3${files.length}-abi3-manylinux_2_28_x86_64.whl`;
      const hash = createHash("sha256").update(filename).digest("hex");
      files.push(format.file({ filename, hash, url: `https://files.pythonhosted.org/packages/${hash}/${filename}` }));
    }
    return format.entry(release, files);
  });
  return Buffer.from(format.whole(entries));
}

function snapshotOf(path, bytes) {
  return {
    tree: async () => ({ entries: [{ path, size: bytes.length, symlink: false }], complete: true }),
    read: async () => bytes,
  };
}

/** Parses both sides and pairs them, in this process. */
function findingBumps(path, packages) {
  const [base, head] = [false, true].map((isNew) => snapshotOf(path, generate(FORMATS[path], packages, isNew)));
  return async () => {
    const started = performance.now();
    const { changes } = await findBumps(
      { files: [{ status: "modified", path }], base, head, notChecked: [] },
      () => false,
      parseInThisThread,
    );
    if (changes.length !== packages / BUMPED_EVERY) throw new Error(`found ${changes.length} bumps in ${path}`);
    return { ms: performance.now() - started };
  };
}

export async function* locks({ runs }) {
  for (const path of Object.keys(FORMATS)) {
    const times = await sideBySide(
      runs,
      SIZES.map((packages) => findingBumps(path, packages)),
    );
    yield ratioRow(`both sides of a 50 MB ${path}`, "5 MB", times);
  }
}
