// scripts/build-page.js writes this module from browser/. package.json names it `#page-assets`.
export const SCRIPT: string;
export const STYLE: string;
