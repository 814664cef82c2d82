import { posix } from "node:path";
import type { Format } from "../dependency.js";
import { atLine, textsAt } from "../documents/fields.js";
import { parseJson } from "../documents/json.js";
import { lineFinder } from "../documents/lines.js";
import { readEntry } from "../pip/requirement.js";

/** Web apps and browser extensions also have a manifest.json, but theirs has neither `domain` nor `requirements`. */
export const homeAssistantManifest: Format = {
  kind: "manifest",
  matches: (path) => posix.basename(path) === "manifest.json",
  parse(text, path) {
    const isIntegration = text.includes('"domain"') || /(?:^|\/)(?:custom_)?components\//.test(path);
    if (!isIntegration || !text.includes('"requirements"')) return { dependencies: [] };
    const [manifest, lineOf] = [parseJson(text), lineFinder(text)];
    const requirements = atLine(lineOf("", "requirements"), () => textsAt(manifest, "requirements"));
    return {
      dependencies: requirements.flatMap((written) => {
        const line = lineOf("", written);
        const entries = atLine(line, () => readEntry(written));
        return entries.map((entry) => ({ ...entry, line, role: "direct", isolated: true }));
      }),
    };
  },
};
