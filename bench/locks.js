// How long it takes to find the bumps in a large lock, and whether that grows in step with its size.
// Run `npm run build`, then `node bench/locks.js`.
import { createHash } from "node:crypto";
import { fileURLToPath } from "node:url";
import { findBumps } from "../dist/bumps/find-bumps.js";

const SIZES = [2_000, 20_000];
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

async function timeOnce(change, expected) {
  const [start, cpuStart] = [performance.now(), process.cpuUsage()];
  const { changes, notChecked } = await findBumps(change);
  if (changes.length !== expected)
    throw new Error(`found ${changes.length} of ${expected} bumps: ${JSON.stringify(notChecked)}`);
  const { user, system } = process.cpuUsage(cpuStart);
  return { seconds: (performance.now() - start) / 1e3, cpuSeconds: (user + system) / 1e6 };
}

/** A row for each format and size: one run, which parses both sides and pairs them. */
export async function measureLocks() {
  const rows = [];
  for (const [path, format] of Object.entries(FORMATS)) {
    for (const packages of SIZES) {
      const [before, after] = [generate(format, packages, false), generate(format, packages, true)];
      const change = {
        files: [{ status: "modified", path }],
        base: snapshotOf(path, before),
        head: snapshotOf(path, after),
        notChecked: [],
      };
      const { seconds, cpuSeconds } = await timeOnce(change, packages / BUMPED_EVERY);
      const round = (value) => Number(value.toFixed(2));
      rows.push({
        file: path,
        packages,
        megabytes: round(after.length / 1e6),
        seconds: round(seconds),
        cpuSeconds: round(cpuSeconds),
      });
    }
  }
  return rows;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) console.table(await measureLocks());
