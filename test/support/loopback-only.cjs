// Preloaded into every process that a test, the demo or a benchmark starts: a connection off loopback is
// refused before any look-up, and noted in the file that OFF_LOOPBACK_LOG names.
const { appendFileSync } = require("node:fs");
const { Socket } = require("node:net");

const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[?::1\]?)$/;
const STATE = Symbol.for("loopback-only");

if (!Socket.prototype[STATE]) {
  const state = (Socket.prototype[STATE] = {});
  // oxlint-disable-next-line typescript/unbound-method -- applied to its socket below
  const connect = Socket.prototype.connect;
  Socket.prototype.connect = function (...args) {
    const [first, second] = Array.isArray(args[0]) ? args[0] : args;
    const host = (typeof first === "object" ? first.host : typeof second === "string" && second) || "localhost";
    if (LOOPBACK.test(host)) return connect.apply(this, args);
    if (state.log) appendFileSync(state.log, `${host}\n`);
    process.nextTick(() => this.destroy(new Error(`refused a connection off loopback, to ${host}`)));
    return this;
  };
}
// Jest loads this once for each test file, into one process.
Socket.prototype[STATE].log = process.env.OFF_LOOPBACK_LOG;
