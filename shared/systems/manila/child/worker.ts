import { HEALTH_PORT, MANILA_ID, Paths, type Role } from "../names.ts";
import type { Component } from "./component.ts";

const httpGet = { path: "/", port: HEALTH_PORT, scheme: "HTTP" };

/** A service with no port of its own: a second container answers its probes, from its heartbeat in the database. */
export function worker(role: Role): Pick<Component, "role" | "probes" | "containers"> {
  return {
    role,
    probes: () => ({
      livenessProbe: { httpGet, initialDelaySeconds: 15, timeoutSeconds: 10, periodSeconds: 20 },
      startupProbe: { httpGet, initialDelaySeconds: 20, timeoutSeconds: 10, periodSeconds: 10, failureThreshold: 12 },
    }),
    containers(service) {
      const { image, imagePullPolicy, volumeMounts } = service;
      const command = [`${Paths.scripts}/healthcheck.py`, role, Paths.config];
      const securityContext = { runAsUser: MANILA_ID, runAsGroup: MANILA_ID };
      return [service, { name: "probe", image, imagePullPolicy, command, securityContext, volumeMounts }];
    },
  };
}
