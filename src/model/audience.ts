/** Who a review is for. It decides which indexes may be asked, and what may be shown of a private package. */
export type Audience =
  /** A person at a terminal, who may use every index that they have set up. */
  | { readonly kind: "local" }
  | { readonly kind: "repository"; readonly fullName: string; readonly public: boolean }
  /** The holder of a signed link, whose access was checked when it was signed. */
  | { readonly kind: "link" };
