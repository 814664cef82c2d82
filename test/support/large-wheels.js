import { createCipheriv } from "node:crypto";
import { buildWheel } from "./archives.js";

/** Bytes that no compressor can shrink, the same for one seed. */
function noise(length, seed) {
  const bytes = createCipheriv("aes-128-ctr", Buffer.alloc(16, seed), Buffer.alloc(16)).update(Buffer.alloc(length));
  return bytes.fill(0, 0, 16);
}

function module(index) {
  const functions = Array.from(
    { length: 30 },
    (_, n) => `def f${n}(a, b=${index * n}):\n    return a * ${index} + b\n`,
  );
  return functions.join("\n\n");
}

/** Releases 1.0 and 2.0 of `demo`: modules in folders between large libraries. One library and a few modules change. */
export function largeWheels({ libraries, libraryBytes, modules, zip64 = false }) {
  const release = (version, isNew) => {
    const files = { "demo/__init__.py": "from .core import *\n" };
    files["demo/core.py"] = isNew ? "def kept(a): ...\n" : "def kept(a, b=1): ...\ndef gone(): ...\n";
    for (let library = 0; library < libraries; library++) {
      for (let index = library; index < modules; index += libraries) {
        const isEdited = isNew && index % Math.ceil(modules / 4) === 1;
        files[`demo/part${library}/m${index}.py`] = module(index) + (isEdited ? "\n\nEDITED = True\n" : "");
      }
      files[`demo/part${library}/lib.so`] = noise(libraryBytes, isNew && library === 0 ? 255 : library);
    }
    const edit = (entries) => entries.map((entry) => ({ ...entry, stored: entry.path.endsWith(".so") }));
    return buildWheel({ version, files, edit, zip: { zip64 }, metadata: [`Requires-Dist: dep>=${version}`] });
  };
  return [release("1.0", false), release("2.0", true)];
}
