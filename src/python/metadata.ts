/** The values of each header of METADATA or PKG-INFO, by its name in lower case. */
export type MetadataFields = ReadonlyMap<string, readonly string[]>;

/** Reads the email-style headers. Like Python's parser, it stops at the first line that is not a header. */
export function parseMetadata(text: string): MetadataFields {
  const fields = new Map<string, string[]>();
  let values: string[] | undefined;
  for (const [, line = ""] of text.replace(/^\uFEFF/, "").matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    if (values && /^[ \t]/.test(line)) {
      values.push(`${values.pop()}\n${line.trim()}`);
      continue;
    }
    const name = /^[!-9;-~]+(?=:)/.exec(line)?.[0].toLowerCase();
    if (name === undefined) break;
    values = fields.get(name) ?? [];
    values.push(line.slice(name.length + 1).trim());
    fields.set(name, values);
  }
  return fields;
}
