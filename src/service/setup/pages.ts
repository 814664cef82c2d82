import type { ServerResponse } from "node:http";
import type { WebhookAddress } from "./manifest.js";

const STYLE = `
  :root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
  body { max-width: 38rem; margin: 4rem auto; padding: 0 1rem }
  label, small { display: block } label { margin-top: 1rem } small { opacity: .75 }
  input:not([type=checkbox]) { box-sizing: border-box; width: 100%; padding: .4rem; font: inherit }
  button { margin-top: 1.5rem; padding: .5rem 1rem; font: inherit }
  code { overflow-wrap: anywhere } [role=alert] { border-left: 4px solid #cf222e; padding-left: .75rem }`;

export interface Answers {
  readonly reach: WebhookAddress | null;
  /** Empty for the user's own account. */
  readonly organisation: string;
}

export function questionsPage({ reach, organisation }: Answers, state: string, problem?: string): string {
  return `${problem ? `<p role="alert">${escape(problem)}</p>` : ""}
    <p>This registers a private GitHub App for this server, and saves its credentials in <code>.env</code>.</p>
    <form method="post" action="/answers">
      <input type="hidden" name="state" value="${state}">
      <label>The address at which GitHub can reach this server
        <input name="address" type="url" required placeholder="https://wheelwatch.example.com"
          value="${escape(reach?.url ?? "")}">
      </label>
      <label><input name="relay" type="checkbox" ${reach?.setting === "WEBHOOK_PROXY_URL" ? "checked" : ""}>
        That address is a relay's channel
        <small>For a trial on a laptop, get one at <a href="https://smee.io/new" target="_blank">smee.io/new</a>.
          Anyone who knows the channel can read the webhooks.</small>
      </label>
      <label>The organisation whose repositories it will review
        <input name="organisation" value="${escape(organisation)}">
        <small>Leave it empty for your own account.</small>
      </label>
      <button>Continue</button>
    </form>`;
}

export function manifestPage(reach: WebhookAddress, organisation: string, action: string, manifest: object): string {
  const owner = organisation ? `<code>${escape(organisation)}</code>` : "your own account";
  return `<p>The app will belong to ${owner}, and its webhooks will go to <code>${escape(reach.url)}</code>.
      <a href="/edit">Change</a></p>
    <p>GitHub will ask for a name that no other app has, and then for the repositories to review.</p>
    <form method="post" action="${escape(action)}">
      <input type="hidden" name="manifest" value="${escape(JSON.stringify(manifest))}">
      <button>Register on GitHub</button>
    </form>`;
}

export function failurePage(problem: string): string {
  return `<p role="alert">${escape(problem)}</p><p>Reload this page to try again, or <a href="/">start over</a>.</p>`;
}

export function sendPage(response: ServerResponse, status: number, content: string): void {
  response.writeHead(status, {
    "content-type": "text/html; charset=utf-8",
    "content-security-policy": "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
    "cache-control": "no-store",
  });
  response.end(`<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">
    <title>Set up Wheelwatch</title><style>${STYLE}</style><h1>Set up Wheelwatch</h1>${content}</html>`);
}

function escape(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll('"', "&quot;");
}
