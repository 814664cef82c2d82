// A real redis-server from PATH, on a free loopback port, set up as the deployment page asks.
import { once } from "node:events";
import { scratchFolder } from "./sandbox.js";
import { freePort, spawnChild, until } from "./service.js";

export async function startRedis({ password } = {}) {
  const port = await freePort();
  const settings = {
    port,
    bind: "127.0.0.1",
    dir: scratchFolder(),
    save: "",
    appendonly: "yes",
    appendfsync: "always",
  };
  if (password) settings.requirepass = password;
  const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  let child;
  const redis = {
    url: `redis://${password ? `:${password}@` : ""}127.0.0.1:${port}`,
    /** Starts it again, with the data that it had. */
    async start() {
      child = spawnChild("redis-server", args);
      await once(child, "spawn");
      let output = "";
      child.stdout.on("data", (text) => (output += text));
      await until(
        () => output.includes("Ready to accept"),
        () => `redis-server, which printed:\n${output}`,
        20_000,
      );
    },
    async kill() {
      if (child.kill("SIGKILL")) await once(child, "close");
    },
  };
  await redis.start();
  return redis;
}
