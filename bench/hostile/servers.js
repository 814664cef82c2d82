import { once } from "node:events";
import { createServer } from "node:http";
import { Readable } from "node:stream";

async function indexThat(answer) {
  const server = createServer(answer).listen(0, "127.0.0.1");
  await once(server, "listening");
  return {
    args: ["diff", "demo", "1.0", "2.0", "--index-url", `http://127.0.0.1:${server.address().port}/simple/`],
    close: () => server.close().closeAllConnections(),
  };
}

function* forever(block) {
  for (;;) yield block;
}

function endless(_, response) {
  Readable.from(forever(Buffer.alloc(1 << 16, " "))).pipe(response.writeHead(200, { "content-type": "text/html" }));
}

function dripping(_, response) {
  response.writeHead(200, { "content-type": "text/html" });
  const timer = setInterval(() => response.write(" "), 1000);
  response.on("close", () => clearInterval(timer));
}

export const SERVERS = [
  ["an endless reply", /past the limit of 128 MB/, () => indexThat(endless)],
  ["a reply of one byte a second", /past the limit of 30 s/, () => indexThat(dripping)],
  [
    "a redirect loop",
    /past the limit of 10 redirects/,
    () => indexThat(({ url }, response) => response.writeHead(302, { location: url }).end()),
  ],
];
