import { quote, shorten } from "../../model/text.js";
import { withoutCredentials } from "../address.js";
import { badFile } from "../documents/fields.js";

export interface Option {
  /** The long form, without its dashes. */
  readonly name: string;
  readonly value: string;
}

const SHORT_FORMS = new Map([
  ["-r", "requirement"],
  ["-c", "constraint"],
  ["-e", "editable"],
  ["-i", "index-url"],
  ["-f", "find-links"],
  ["-C", "config-settings"],
  ["-Z", "always-unzip"],
]);

// These include options that pip has dropped, since old files still use them.
const WITH_VALUE = `requirement constraint editable index-url pypi-url extra-index-url find-links hash config-settings
  no-binary only-binary all-releases only-final trusted-host use-feature
  install-option global-option allow-external allow-unverified allow-insecure`.split(/\s+/);
const FLAGS = `no-index pre prefer-binary require-hashes no-require-hashes
  always-unzip use-wheel no-use-wheel allow-all-external process-dependency-links`.split(/\s+/);

/** Reads the options of one line, in any of the forms `--x=y`, `--x y` and `-xy`. */
export function parseOptions(text: string): Option[] {
  const words = shellWords(text).toReversed();
  const options: Option[] = [];
  for (let word = words.pop(); word !== undefined; word = words.pop()) {
    if (!word.startsWith("-")) continue;
    const [, long, short = "", attached] = /^(?:--([^=]+)=?|(-.?))(.*)$/s.exec(word) ?? [];
    const name = long === undefined ? SHORT_FORMS.get(short) : fullName(long);
    if (name === undefined)
      throw badFile(`${quote(shorten(withoutCredentials(word), 80))} is not one of pip's options`);
    const value = WITH_VALUE.includes(name) ? attached || words.pop() : "";
    if (value === undefined) throw badFile(`${quote(word)} has no value`);
    options.push({ name, value });
  }
  return options;
}

/** Whether a word is an option that takes the next word as its value. */
export function takesValue(word: string): boolean {
  const name = word.startsWith("--") ? fullName(word.slice(2)) : SHORT_FORMS.get(word);
  return name !== undefined && WITH_VALUE.includes(name);
}

/** pip accepts any unambiguous prefix of an option's name, such as `--extra-index`. */
function fullName(prefix: string): string | undefined {
  const matching = [...WITH_VALUE, ...FLAGS].filter((name) => name.startsWith(prefix));
  return matching.length === 1 ? matching[0] : matching.find((name) => name === prefix);
}

/** Splits as a shell does, but a backslash escapes only a space. Other backslashes are kept for Windows paths. */
function shellWords(text: string): string[] {
  const words = text.match(/(?:\\ |[^\s"']|"[^"]*"?|'[^']*'?)+/g) ?? [];
  return words.map((word) => word.replaceAll(/"([^"]*)"|'([^']*)'|\\( )/g, "$1$2$3"));
}
