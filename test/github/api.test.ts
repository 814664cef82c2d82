import { expect, test } from "@jest/globals";
import { z } from "zod";
import { readRepository } from "../../src/github/pull-request.js";
import { stage } from "./stage.js";

test.each([
  [{ status: 502 }, { code: "unreachable", retryable: true }, 4],
  [{ drop: true }, { code: "unreachable", retryable: true }, 4],
  [{ cut: true }, { code: "unreachable", retryable: true }, 4],
  [{ status: 200, message: "a proxy's page" }, { code: "bad-reply", retryable: true }, 4],
  [{ status: 503, headers: { "retry-after": "20" } }, { code: "unreachable", retryAfterMs: 20_000 }, 1],
  [{ rateLimit: "secondary", seconds: 90 }, { code: "rate-limited", retryable: true, retryAfterMs: 90_000 }, 1],
  [{ rateLimit: "secondary", status: 429, seconds: 5 }, { code: "rate-limited", retryAfterMs: 5_000 }, 1],
  [{ rateLimit: "secondary" }, { code: "rate-limited", retryAfterMs: 60_000 }, 1],
  [{ rateLimit: "primary", seconds: 600 }, { code: "rate-limited", retryAfterMs: expect.closeTo(601_000, -4) }, 1],
  [{ status: 401, message: "Bad credentials" }, { code: "refused", retryable: true }, 1],
  [{ status: 403, message: "No.\nNever." }, { retryable: false, message: "GitHub answered 403: No. Never" }, 1],
  [{ status: 404 }, { code: "not-found", retryable: false }, 1],
  [{ status: 410 }, { code: "not-found", retryable: false }, 1],
  [{ status: 422 }, { code: "bad-reply", retryable: false }, 1],
])("a read that always meets %j fails as %j, after %i tries", async (fault, error, tries) => {
  const { github, api } = await stage();
  github.fail({ ...fault, times: Infinity });
  await expect(readRepository(api())).rejects.toMatchObject(error);
  expect(github.requests).toHaveLength(tries);
});

test("a read outlasts a few bad replies, and a write is tried once", async () => {
  const { github, api, asked } = await stage();
  github.fail({ times: 3 });
  expect(await readRepository(api())).toMatchObject({ fullName: "acme/shop", public: true });
  asked();
  github.fail();
  const one = api();
  await expect(one.write(() => one.rest.checks.create(one.repo), z.unknown())).rejects.toThrow("502");
  expect(asked()).toEqual(["POST /check-runs"]);
});

test.each([{ hang: true }, { stall: true }])("a server that falls silent times out: %j", async (fault) => {
  const { github, api } = await stage();
  github.fail(fault);
  await expect(readRepository(api({ secondMs: 5 }))).rejects.toMatchObject({ code: "timeout", retryable: true });
});

test("an abort ends a request with its own reason", async () => {
  const { github, api } = await stage();
  const controller = new AbortController();
  const reason = new Error("stopping");
  github.fail({ hang: true, run: () => controller.abort(reason) });
  await expect(readRepository(api({ signal: controller.signal }))).rejects.toBe(reason);
});

test("nothing is sent after a rate limit", async () => {
  const { github, api } = await stage();
  const limited = api();
  github.fail({ rateLimit: "secondary" });
  await expect(readRepository(limited)).rejects.toMatchObject({ code: "rate-limited" });
  await expect(readRepository(limited)).rejects.toMatchObject({ code: "rate-limited" });
  expect(github.requests).toHaveLength(1);
});

test("only a few requests are open at once", async () => {
  const { github, api } = await stage();
  const shared = api();
  const open = () => github.requests.filter(({ status }: any) => status === undefined).length;
  let most = 0;
  github.fail({ times: Infinity, delayMs: 5, run: () => (most = Math.max(most, open())) });
  expect(await Promise.all(Array.from({ length: 30 }, () => readRepository(shared)))).toHaveLength(30);
  expect(most).toBeLessThanOrEqual(8);
});

test("an Enterprise Server's API lies under a path", async () => {
  const { api } = await stage({}, { prefix: "/api/v3" });
  expect(await readRepository(api())).toMatchObject({ fullName: "acme/shop" });
});
