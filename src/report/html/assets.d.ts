// scripts/build/page.js writes this module into dist/, from browser/.
export const SCRIPT: string;
export const STYLE: string;
