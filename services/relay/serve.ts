import { credentialsFrom } from "../../shared/http/oidc.ts";
import { postTo } from "../../shared/http/post.ts";
import { serve } from "../../shared/http/serve.ts";
import type { Reconciler } from "../../shared/reconcile/declaration.ts";
import type { Env } from "../../shared/system/runtime.ts";
import { Relay } from "./relay.ts";

/** `LULL_SINK_RECONCILE_APP` sends `reconcile-app`'s events straight to it, in place of the Broker at `K_SINK`. */
export function sinkVariable(functionName: string): string {
  return `LULL_SINK_${functionName.toUpperCase().replaceAll("-", "_")}`;
}

function sinkOf(functionName: string, env: Env): string {
  const variable = sinkVariable(functionName);
  const sink = env[variable] || env.K_SINK;
  if (!sink || !URL.canParse(sink)) throw new Error(`Set K_SINK to the Broker's URL, or ${variable} to the function's`);
  return sink;
}

export function serveRelay(...reconcilers: Reconciler[]): Promise<void> {
  return serve((runtime) => {
    const { env } = runtime;
    const credentials = credentialsFrom(env);
    const relay = new Relay(
      { reconcilers, watch: env.LULL_WATCH !== "false", sinkFor: (name) => postTo(sinkOf(name, env), credentials) },
      runtime,
    );
    return {
      handlers: { "/": relay.intake },
      isReady: () => relay.isReady,
      wakeUps: () => relay.wakeUps(),
      stop: () => relay.stop(),
    };
  });
}
