import type { Credentials } from "./config.js";

export interface Netrc {
  /** By host, in lower case. */
  readonly machines: ReadonlyMap<string, Credentials>;
  /** The `default` entry. */
  readonly fallback: Credentials | undefined;
}

/** Reads a .netrc as Python does. Where Python would refuse the whole file, what can be understood is kept. */
export function parseNetrc(text: string): Netrc {
  const entries: { host: string | null; values: Map<string, string> }[] = [];
  const words = new Tokenizer(text.replaceAll(/\r\n?/g, "\n"));
  for (let word = words.next(); word !== null; word = words.next()) {
    const keyword = word.toLowerCase();
    if (keyword.startsWith("#")) words.skipTo("\n");
    else if (keyword === "macdef") words.skipTo("\n\n");
    else if (keyword === "default") entries.push({ host: null, values: new Map() });
    else if (keyword === "machine") entries.push({ host: words.next()?.toLowerCase() ?? "", values: new Map() });
    else if (["login", "user", "account", "password"].includes(keyword)) {
      const value = words.next() ?? "";
      entries.at(-1)?.values.set(keyword, value);
    }
  }
  const machines = new Map<string, Credentials>();
  let fallback: Credentials | undefined;
  for (const { host, values } of entries.filter((entry) => entry.values.size > 0)) {
    const username = values.get("login") ?? values.get("user") ?? values.get("account") ?? "";
    const credentials = { username, password: values.get("password") ?? "" };
    if (host === null) fallback = credentials;
    else machines.set(host, credentials);
  }
  return { machines, fallback };
}

class Tokenizer {
  readonly #text: string;
  #position = 0;

  constructor(text: string) {
    this.#text = text;
  }

  /** A word ends at whitespace, or at the closing double quote if it is quoted. A backslash escapes either. */
  next(): string | null {
    while (/\s/.test(this.#text.charAt(this.#position))) this.#position += 1;
    if (this.#position >= this.#text.length) return null;
    const quoted = this.#text[this.#position] === '"';
    if (quoted) this.#position += 1;
    let word = "";
    for (; this.#position < this.#text.length; this.#position += 1) {
      const character = this.#text.charAt(this.#position);
      if (quoted ? character === '"' : /\s/.test(character)) break;
      word += character === "\\" ? this.#text.charAt((this.#position += 1)) : character;
    }
    if (quoted) this.#position += 1;
    return word;
  }

  skipTo(end: string): void {
    const found = this.#text.indexOf(end, this.#position);
    this.#position = found < 0 ? this.#text.length : found;
  }
}
