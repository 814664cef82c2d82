import { readFileSync } from "node:fs";

/** The licences of the libraries in a bundle, as comments. */
export function licenceNotices({ inputs }) {
  const libraries = new Set(Object.keys(inputs).flatMap((path) => /node_modules\/([^/]+)/.exec(path)?.[1] ?? []));
  // An HTML parser drops carriage returns, and the hash in the page's content security policy would no longer match.
  const textOf = (library) => readFileSync(`node_modules/${library}/LICENSE`, "utf8").replaceAll("\r", "");
  return [...libraries].map((library) => `/*! ${library}\n\n${textOf(library)}*/\n`).join("");
}
