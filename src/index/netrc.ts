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
  const words = new Words(text.replaceAll(/\r\n?/g, "\n"));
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

class Words {
  readonly #text: string;
  #at = 0;

  constructor(text: string) {
    this.#text = text;
  }

  /** A word ends at a space or, if it starts with one, at a double quote. A backslash escapes either. */
  next(): string | null {
    while (/\s/.test(this.#text.charAt(this.#at))) this.#at += 1;
    if (this.#at >= this.#text.length) return null;
    const quoted = this.#text[this.#at] === '"';
    if (quoted) this.#at += 1;
    let word = "";
    for (; this.#at < this.#text.length; this.#at += 1) {
      const character = this.#text.charAt(this.#at);
      if (quoted ? character === '"' : /\s/.test(character)) break;
      word += character === "\\" ? this.#text.charAt((this.#at += 1)) : character;
    }
    if (quoted) this.#at += 1;
    return word;
  }

  skipTo(end: string): void {
    const found = this.#text.indexOf(end, this.#at);
    this.#at = found < 0 ? this.#text.length : found;
  }
}
