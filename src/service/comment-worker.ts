import { render, type Rendering } from "../github/draft.js";

export interface CommentTask {
  readonly rendering: Rendering;
  readonly sizes: readonly (number | undefined)[];
}

export default function renderComments({ rendering, sizes }: CommentTask): string[] {
  return sizes.map((maxBytes) => render(rendering, maxBytes));
}
