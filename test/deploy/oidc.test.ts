import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { decodeJwt, decodeProtectedHeader, generateKeyPair, SignJWT } from "jose";
import { pino } from "pino";
import { expect, test, vi } from "vitest";
import { connectTo } from "../../shared/client/transport.ts";
import { encodeEvent } from "../../shared/events/cloudevent.ts";
import { createApp } from "../../shared/http/app.ts";
import { authorizerFrom, credentialsFrom } from "../../shared/http/oidc.ts";
import { ServiceAccount } from "../../shared/index.ts";
import { Metrics } from "../../shared/telemetry/metrics.ts";
import { refusal, sweepEvent, useCluster } from "../../testing/index.ts";

const cluster = useCluster({ reconcilers: [], controllers: false });
const audience = "lull.dev/default/function";
const env = { LULL_OIDC_AUDIENCE: audience, LULL_OIDC_SENDERS: "system:serviceaccount:default:trigger" };

async function tokenFor(name, ...audiences) {
  await cluster.client.apply(ServiceAccount, { metadata: { name, namespace: "default" } });
  const path = `/api/v1/namespaces/default/serviceaccounts/${name}/token`;
  return (await cluster.connection.send({ method: "POST", path, body: { spec: { audiences } } })).status.token;
}

/** An app whose ServiceAccount has no role at all. */
async function guardedApp() {
  const connection = connectTo({ server: cluster.proxy.url, token: await tokenFor("function") });
  const handle = vi.fn(async () => undefined);
  const authorize = await authorizerFrom(env, connection);
  const app = createApp({
    log: pino({ enabled: false }),
    metrics: new Metrics(),
    handlers: { "/": handle },
    authorize,
  });
  const { headers, body } = encodeEvent(sweepEvent());
  const post = (token) =>
    app.inject({
      method: "POST",
      url: "/",
      body,
      headers: { ...headers, ...(token && { authorization: `Bearer ${token}` }) },
    });
  return { app, post, handle };
}

test("the named sender is let in, and the keys are fetched once", async () => {
  const { post, handle } = await guardedApp();
  for (let round = 0; round < 3; round++)
    expect((await post(await tokenFor("trigger", audience))).statusCode).toBe(204);
  expect(handle).toHaveBeenCalledTimes(3);
  expect(cluster.proxy.requests.filter(({ path }) => path.includes("jwks"))).toHaveLength(1);
});

test("anyone else is refused with the cause, and nothing runs", async () => {
  const { app, post, handle } = await guardedApp();
  const real = await tokenFor("trigger", audience);
  const { privateKey } = await generateKeyPair(decodeProtectedHeader(real).alg);
  const otherKey = await new SignJWT(decodeJwt(real)).setProtectedHeader(decodeProtectedHeader(real)).sign(privateKey);
  const cases = [
    [undefined, 401, `token for the audience ${audience}`],
    ["not-a-token", 401, "not valid"],
    [otherKey, 401, "signature"],
    [await tokenFor("trigger"), 401, '"aud"'],
    [await tokenFor("stranger", audience), 403, "system:serviceaccount:default:stranger may not post"],
  ];
  for (const [token, statusCode, cause] of cases) {
    const answer = await post(token);
    expect(answer.json()).toMatchObject({ statusCode, message: expect.stringContaining(cause) });
    if (token) expect(answer.body).not.toContain(token);
  }
  expect(handle).not.toHaveBeenCalled();
  expect((await app.inject("/healthz")).statusCode).toBe(200);
});

test("a token that was accepted is refused once it has expired", async ({ onTestFinished }) => {
  const { post } = await guardedApp();
  const token = await tokenFor("trigger", audience);
  vi.useFakeTimers({ toFake: ["Date"], now: decodeJwt(token).exp * 1000 - 100 });
  onTestFinished(() => vi.useRealTimers());
  expect((await post(token)).statusCode).toBe(204);
  vi.setSystemTime(Date.now() + 2000);
  await expect.poll(async () => (await post(token)).json().message, { timeout: 5000 }).toContain('"exp"');
});

test("when the keys cannot be read the answer is 503, so that the sender tries again", async () => {
  const { post } = await guardedApp();
  const token = await tokenFor("trigger", audience);
  cluster.proxy.intercept(() => refusal(500));
  expect((await post(token)).statusCode).toBe(503);
  cluster.proxy.reset();
  expect((await post(token)).statusCode).toBe(204);
});

test("half a policy, or a sender that is no ServiceAccount, stops the start", async () => {
  const start = (settings) => authorizerFrom(settings, cluster.connection);
  expect(await start({})).toBeUndefined();
  await expect(start({ LULL_OIDC_AUDIENCE: audience })).rejects.toThrow("Set both");
  await expect(start({ LULL_OIDC_SENDERS: env.LULL_OIDC_SENDERS })).rejects.toThrow("Set both");
  await expect(start({ ...env, LULL_OIDC_SENDERS: "trigger" })).rejects.toThrow('holds "trigger"');
});

test("the relay presents its new token after the kubelet has replaced the file", async () => {
  const file = join(cluster.dir, "token");
  const credentials = credentialsFrom({ LULL_OIDC_TOKEN_FILE: file });
  await writeFile(file, "first\n");
  expect(await credentials()).toEqual({ authorization: "Bearer first" });
  await writeFile(file, "second");
  await expect.poll(credentials).toEqual({ authorization: "Bearer second" });
});
