import hljs from "highlight.js/lib/core";
import bash from "highlight.js/lib/languages/bash";
import cpp from "highlight.js/lib/languages/cpp";
import css from "highlight.js/lib/languages/css";
import ini from "highlight.js/lib/languages/ini";
import javascript from "highlight.js/lib/languages/javascript";
import json from "highlight.js/lib/languages/json";
import python from "highlight.js/lib/languages/python";
import xml from "highlight.js/lib/languages/xml";
import yaml from "highlight.js/lib/languages/yaml";

/** The languages that are common in wheels, each with its file extensions. */
const LANGUAGES = [
  ["python", python, /\.(?:py[iwx]?|px[di]|pth)$/],
  ["cpp", cpp, /\.(?:c|cc|cpp|cxx|cuh?|h|hh|hpp)$/],
  ["javascript", javascript, /\.(?:[cm]?js|[jt]sx|ts)$/],
  ["json", json, /\.(?:json|ipynb)$/],
  ["css", css, /\.css$/],
  ["xml", xml, /\.(?:html?|xml|xsd|xslt?|svg)$/],
  ["yaml", yaml, /\.ya?ml$/],
  ["ini", ini, /\.(?:ini|cfg|toml)$/],
  ["bash", bash, /\.(?:sh|bash)$/],
] as const;

export type Language = (typeof LANGUAGES)[number][0];

for (const [name, definition] of LANGUAGES) hljs.registerLanguage(name, definition);

export function languageOf(path: string): Language | undefined {
  return LANGUAGES.find(([, , ending]) => ending.test(path))?.[0];
}
