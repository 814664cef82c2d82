import { posix } from "node:path";
import type { Dependency, Format } from "../dependency.js";
import { atLine, type Table, tablesAt, textAt, textsAt } from "../documents/fields.js";
import type { Line } from "../documents/lines.js";
import { parseYaml } from "../documents/yaml.js";
import { isolatedEntries } from "../pip/index-options.js";
import { takesValue } from "../pip/options.js";
import { readPipList } from "../pip/read-lines.js";

const KEY = "additional_dependencies";
/** npm's `@scope/name` and `name@1`, Go's `host.tld/path`, and the `name:1` of Cargo, RubyGems and Coursier. */
const OTHER_ECOSYSTEM = /^@|^[\w./-]+@(?![a-z+]+:|\s)|^[\w-]+\.[\w.-]+\/|^[\w.-]+:(?!\/\/)/;
const NODE_TOOLS =
  /eslint|prettier|stylelint|markdownlint|commitlint|biome|cspell|jshint|textlint|remark|renovate|pyright$/;

export const preCommitConfig: Format = {
  kind: "manifest",
  matches: (path) => /^\.pre-commit-config(?:[-.][\w.-]+)?\.ya?ml$/.test(posix.basename(path)),
  async parse(text) {
    if (!text.includes(KEY)) return { dependencies: [] };
    const { root, linesAt } = await parseYaml(text);
    const dependencies = tablesAt(root, "repos").flatMap((repo, repoAt) =>
      tablesAt(repo, "hooks").flatMap((hook, hookAt) => {
        const start = linesAt("repos", repoAt, "hooks")[hookAt] ?? 1;
        const numbers = linesAt("repos", repoAt, "hooks", hookAt, KEY);
        const items = atLine(start, () => (hook[KEY] === "" ? [] : textsAt(hook, KEY)));
        const lines = items.map((item, at) => ({ text: item, number: numbers[at] ?? start }));
        return dependenciesOf(hook, lines);
      }),
    );
    return { dependencies };
  },
};

function dependenciesOf(hook: Table, items: readonly Line[]): Dependency[] {
  return isForPython(hook, items) ? isolatedEntries(readPipList(joinOptions(items))) : [];
}

/**
 * A hook's language is stated in the hook's own repository, which is not read, so it is guessed from the dependencies.
 */
function isForPython(hook: Table, items: readonly Line[]): boolean {
  const language = textAt(hook, "language");
  if (language !== undefined) return language.startsWith("python");
  if (items.some(({ text }) => /^[\w.[\], -]+[=~<>!]=/.test(text))) return true;
  return !items.some(({ text }) => OTHER_ECOSYSTEM.test(text)) && !NODE_TOOLS.test(textAt(hook, "id") ?? "");
}

/** The items are pip's arguments, so an option's value may be the next item. */
function joinOptions(items: readonly Line[]): Line[] {
  const lines: Line[] = [];
  for (const item of items) {
    const last = lines.at(-1);
    if (last && takesValue(last.text)) lines[lines.length - 1] = { ...last, text: `${last.text} ${item.text}` };
    else lines.push(item);
  }
  return lines;
}
