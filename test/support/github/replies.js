/** An error reply, which a route throws. */
export class Refusal extends Error {
  constructor(status, message, { errors, headers } = {}) {
    super(message);
    const json = { message, errors, documentation_url: "https://docs.github.com/rest", status: String(status) };
    this.reply = { status, headers, json };
  }
}

export function found(value, message = "Not Found") {
  if (!value) throw new Refusal(404, message);
  return value;
}

export function invalid(resource, field, message) {
  return new Refusal(422, "Validation Failed", { errors: [{ resource, field, code: "custom", message }] });
}

export function pageSize(url, fallback = 30) {
  return Math.min(Number(url.searchParams.get("per_page") ?? fallback), 100);
}

export function link(url, name, value) {
  const next = new URL(url);
  next.searchParams.set(name, value);
  return { link: `<${next.href}>; rel="next"` };
}

/** One page of rows. `advertised` is how many rows the `Link` header makes believe that there are. */
export function paged(url, rows, toJson, advertised = rows.length) {
  const [page, size] = [Number(url.searchParams.get("page") ?? 1), pageSize(url)];
  const json = rows.slice((page - 1) * size, page * size).map(toJson);
  return { json, headers: page * size < advertised ? link(url, "page", page + 1) : {} };
}
