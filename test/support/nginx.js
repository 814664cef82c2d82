// The nginx on the PATH, serving a static index on loopback.
import { once } from "node:events";
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { sha256 } from "./archives.js";
import { scratchFolder } from "./sandbox.js";
import { freePort, spawnChild, until } from "./service.js";

async function isListening(port) {
  const socket = connect(port, "127.0.0.1");
  const answered = await once(socket, "connect").then(Boolean, () => false);
  socket.destroy();
  return answered;
}

export async function startNginx(files, directives = "") {
  const root = scratchFolder();
  for (const { filename, bytes } of files) {
    const folder = join(root, "simple", filename.split("-")[0].toLowerCase().replaceAll("_", "-"));
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, filename), bytes);
    appendFileSync(join(folder, "index.html"), `<a href="${filename}#sha256=${sha256(bytes)}">${filename}</a>\n`);
  }
  const port = await freePort();
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path ${root};`);
  writeFileSync(
    join(root, "nginx.conf"),
    `daemon off; master_process off; pid ${root}/pid; error_log stderr; events {}
    http {
      ${temporary.join(" ")}
      types { text/html html; } default_type application/octet-stream;
      log_format sent $body_bytes_sent; access_log ${root}/sent.log sent;
      server { listen 127.0.0.1:${port}; root ${root}; ${directives} }
    }`,
  );
  const child = spawnChild("nginx", ["-e", "stderr", "-c", join(root, "nginx.conf")], { stdio: "inherit" });
  await once(child, "spawn");
  await until(() => isListening(port), "nginx to listen", 20_000);
  return {
    url: `http://127.0.0.1:${port}/simple/`,
    /** The size of each reply so far. */
    sent: () => readFileSync(join(root, "sent.log"), "utf8").trim().split("\n").map(Number),
    close: () => (child.kill(), once(child, "exit")),
  };
}
