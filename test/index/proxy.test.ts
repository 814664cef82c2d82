import { expect, test } from "@jest/globals";
import { createServer, request } from "node:http";
import { createFetch, proxyFor, readProxySettings } from "../../src/index/proxy.js";
import { closedAfterTest, connect, serve, wheel } from "./harness.js";

test.each([
  ["", "https://pkgs.example.com", true],
  ["*", "https://pkgs.example.com", false],
  ["other.example, .Example.com", "https://pkgs.example.com", false],
  ["example.com", "https://notexample.com", true],
  ["example.com:8443", "https://example.com", true],
  ["example.com:443", "https://example.com", false],
  ["10.0.0.0/8", "https://10.1.2.3", false],
  ["10.0.0.0/8,10.0.0.0/99", "https://11.1.2.3", true],
  ["::1", "https://[::1]:8080", false],
])("with NO_PROXY=%s, %s is proxied: %s", (NO_PROXY, url, proxied) => {
  const settings = readProxySettings({ HTTPS_PROXY: "proxy.example:3128", NO_PROXY });
  expect(proxyFor(settings, new URL(url))).toBe(proxied ? "http://proxy.example:3128/" : null);
});

test("a proxy that cannot be used is named without its value", () => {
  expect(() => readProxySettings({ https_proxy: "socks5://me:secret@host" })).toThrow(
    /^HTTPS_PROXY is not the address of an HTTP proxy$/,
  );
});

/** Forwards plain HTTP, and refuses tunnels. */
async function startProxy() {
  const seen = [];
  const note = ({ method, url, headers }) => seen.push(`${method} ${url} ${headers["proxy-authorization"]}`);
  const server = createServer((incoming, response) => {
    note(incoming);
    incoming.pipe(
      request(incoming.url, { headers: incoming.headers }, (reply) =>
        reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
      ),
    );
  }).on("connect", (incoming, socket) => {
    note(incoming);
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  closedAfterTest({ close: () => server.close().closeAllConnections() });
  return { seen, url: `http://me:pw@127.0.0.1:${(server.address() as any).port}` };
}

const LOGIN = `Basic ${btoa("me:pw")}`;

test("pages and files go through the proxy, unless their host is exempt", async () => {
  const [proxy, index] = [
    await startProxy(),
    await serve({ files: [wheel("1.0"), wheel("2.0")], fileHost: "redirect" }),
  ];
  const env = { HTTP_PROXY: proxy.url, NO_PROXY: new URL(index.fileOrigin).host };
  const { resolve, catalog } = await connect(index.url, {
    env,
    list: [{ url: index.url, "file-hosts": [index.fileOrigin] }],
  });
  const { to } = await resolve();
  expect(await catalog.download(to)).toMatchObject({ trust: "verified" });
  expect(proxy.seen).toEqual([`GET ${index.url}demo/ ${LOGIN}`, `GET ${to.url} ${LOGIN}`]);
  expect(index.requests.at(-1).headers["proxy-authorization"]).toBeUndefined();
});

test("HTTPS asks for a tunnel, and a refusal names the proxy", async () => {
  const [proxy, index] = [await startProxy(), await serve()];
  const { resolve } = await connect(index.url.replace("http:", "https:"), { env: { HTTPS_PROXY: proxy.url } });
  expect((await resolve()).notChecked[0].why).toMatch(/^the proxy refused/);
  expect(proxy.seen).toEqual([`CONNECT ${new URL(index.url).host} ${LOGIN}`]);
});

test("a proxy that is down is named, and not the index", async () => {
  const [dead, index] = [await serve(), await serve()];
  await dead.close();
  const { resolve } = await connect(index.url, { env: { HTTP_PROXY: dead.origin } });
  expect((await resolve()).notChecked).toMatchObject([
    { why: expect.stringMatching(/^the proxy for/), retryable: true },
  ]);
});

test("fetch goes through the proxy too", async () => {
  const [proxy, index] = [await startProxy(), await serve({ files: [wheel("1.0")] })];
  const reply = await createFetch(readProxySettings({ http_proxy: proxy.url }))(`${index.url}demo/`);
  expect(await reply.text()).toMatch("demo-1.0");
  expect(proxy.seen).toEqual([`GET ${index.url}demo/ ${LOGIN}`]);
});
