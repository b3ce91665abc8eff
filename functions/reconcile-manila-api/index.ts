import { Service } from "../../shared/index.ts";
import { defineChildReconciler } from "../../shared/systems/manila/child/define.ts";
import { underInit } from "../../shared/systems/manila/child/stateful-set.ts";
import { toIni } from "../../shared/systems/manila/ini.ts";
import { ManilaAPI } from "../../shared/systems/manila/kinds.ts";
import { API_PORT, Paths } from "../../shared/systems/manila/names.ts";
import { KeystoneEndpoint, KeystoneService } from "../../shared/systems/manila/neighbours.ts";
import { registerEndpoints, registerServices, releaseCatalog, versionsOf } from "./keystone.ts";
import { applyServices, schemeOf } from "./services.ts";

const LOG_FILE = `${Paths.logs}/manila-api.log`;
const logMount = { name: "logs", mountPath: Paths.logs };
const logging = { log_file: LOG_FILE, log_rotation_type: "size", max_logfile_count: 1, max_logfile_size_mb: 20 };

export default defineChildReconciler({
  role: "api",
  kind: ManilaAPI,
  podManagementPolicy: "Parallel",
  files: { "01-config.conf": toIni({ DEFAULT: logging }) },
  storage: { volumes: [{ name: logMount.name, emptyDir: {} }], mounts: [logMount] },

  probes(spec) {
    const httpGet = { path: "/healthcheck", port: API_PORT, scheme: schemeOf(spec, "public").toUpperCase() };
    const periodSeconds = Math.floor((spec.apiTimeout ?? 0) / 3);
    const probe = { httpGet, initialDelaySeconds: 5, timeoutSeconds: 10, periodSeconds };
    return { livenessProbe: probe, readinessProbe: probe };
  },

  containers(service, { metadata }) {
    const { livenessProbe: _liveness, readinessProbe: _readiness, ...alike } = service;
    const tail = underInit("/bin/sh", `/usr/bin/tail -n+1 -F ${LOG_FILE} 2>/dev/null`);
    return [{ ...alike, ...tail, name: `${metadata.name}-log`, volumeMounts: [logMount] }, service];
  },

  exposure: {
    owns: [Service, KeystoneService, KeystoneEndpoint],
    steps: ["CreateServiceReady", "KeystoneServiceReady", "KeystoneEndpointReady"],
    async expose(api, { prepare, step, report }, context) {
      const versions = await prepare("CreateServiceReady", () => versionsOf(api.child));
      await step("CreateServiceReady", () => applyServices(api, context));
      // Endpoints first, so that a retired version loses its endpoints before its service.
      await report("KeystoneEndpointReady", () => registerEndpoints(api, versions, context));
      await report("KeystoneServiceReady", () => registerServices(api, versions, context));
    },
    withdraw: releaseCatalog,
  },
});
