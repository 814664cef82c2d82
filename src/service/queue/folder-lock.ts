import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdir, realpath, rm, symlink } from "node:fs/promises";
import { connect, createServer, type Server } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { codeOf, WheelwatchError } from "../../model/errors.js";

const PREFIX = "lock-";
/** A socket's path is cut off at 103 bytes on macOS and 107 on Linux. */
const LONGEST_FOLDER = 80;

type Unlock = () => Promise<void>;

/**
 * Claims a folder by listening on a socket in it. The kernel closes the socket however its process ends, so unlike
 * a pid file it is never stale, and it means the same in every container that mounts the folder.
 */
export async function lockFolder(folder: string): Promise<Unlock> {
  if (process.platform === "win32") return lockByPipe(folder);
  const name = PREFIX + randomBytes(6).toString("hex");
  return withShortPath(folder, async (path) => {
    // Each process listens before it looks for other sockets, so of two that start together, at least one sees the
    // other.
    const server = await listen(join(path, name));
    const unlock = async () => {
      server.close();
      await rm(join(folder, name), { force: true });
    };
    for (const other of await readdir(folder)) {
      if (!other.startsWith(PREFIX) || other === name) continue;
      if (await isHeld(join(path, other))) {
        await unlock();
        throw inUse(folder);
      }
      await rm(join(folder, other), { force: true, recursive: true });
    }
    return unlock;
  });
}

async function lockByPipe(folder: string): Promise<Unlock> {
  const id = createHash("sha256")
    .update(await realpath(folder))
    .digest("hex");
  const server = await listen(`\\\\.\\pipe\\wheelwatch-${id}`).catch((error: unknown) => {
    throw codeOf(error) === "EADDRINUSE" ? inUse(folder) : error;
  });
  return async () => void server.close();
}

async function withShortPath<T>(folder: string, use: (path: string) => Promise<T>): Promise<T> {
  if (Buffer.byteLength(folder) <= LONGEST_FOLDER) return use(folder);
  const parent = Buffer.byteLength(tmpdir()) <= LONGEST_FOLDER - 20 ? tmpdir() : "/tmp";
  const link = join(parent, `ww-${randomBytes(8).toString("hex")}`);
  await symlink(resolve(folder), link);
  try {
    return await use(link);
  } finally {
    await rm(link, { force: true });
  }
}

async function listen(path: string): Promise<Server> {
  // The next process may run as another user, and must be able to connect.
  const server = createServer((socket) => socket.destroy()).listen({ path, writableAll: true });
  await once(server, "listening");
  return server.unref();
}

async function isHeld(path: string): Promise<boolean> {
  const socket = connect(path);
  try {
    await once(socket, "connect");
    return true;
  } catch (error) {
    return !["ECONNREFUSED", "ENOENT", "ENOTSOCK"].includes(codeOf(error) ?? "");
  } finally {
    socket.destroy();
  }
}

function inUse(folder: string): WheelwatchError {
  return new WheelwatchError("config", `another process is using the queue in ${folder}`, {
    remedy: "Stop it, give this one its own WHEELWATCH_DATA_DIR, or set WHEELWATCH_QUEUE_URL to share a queue.",
  });
}
