import { Parser } from "htmlparser2";
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";

/** What a GitHub-flavoured parser makes of some Markdown. */
export function parse(markdown: string) {
  const html = micromark(markdown, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] });
  /** `prose` is the text outside code, `open` the text outside folds, and `paths` each element with its ancestors. */
  const page = { html, text: "", prose: "", open: "", paths: [] as string[], links: [] as string[], comments: 0 };
  const stack: string[] = [];
  new Parser({
    onopentag(name, { href }) {
      stack.push(name);
      page.paths.push(stack.join(" "));
      if (href !== undefined) page.links.push(href);
    },
    onclosetag: () => stack.pop(),
    oncomment: () => page.comments++,
    ontext(text) {
      page.text += text;
      page.prose += stack.includes("code") ? " " : text;
      if (stack.filter((name) => name === "details").length <= Number(stack.includes("summary"))) page.open += text;
    },
  }).end(html);
  return { ...page, count: (tag: string) => page.paths.filter((path) => path.split(" ").at(-1) === tag).length };
}
