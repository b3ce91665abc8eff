// The generated files, read by the programs that they are written for: Debian's oslo.config, Apache and Python.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { HEALTH_CHECK } from "../../functions/reconcile-manila/config/health-check.ts";
import { httpdFiles } from "../../functions/reconcile-manila/config/httpd.ts";
import { serviceConfig } from "../../functions/reconcile-manila/config/service.ts";
import { createAuthority } from "../../shared/pki/index.ts";
import { toIni } from "../../shared/systems/manila/ini.ts";

const PYTHON = "/usr/bin/python3";

/** Writes files, given by a function of their folder, and returns that folder. */
function folderOf(files) {
  const dir = mkdtempSync(join(tmpdir(), "lull-manila-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  for (const [name, text] of Object.entries(files(dir))) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), text, { mode: 0o755 });
  }
  return dir;
}

const facts = {
  ServiceUser: "manila",
  ServicePassword: "'pa$5 # word' ",
  KeystoneInternalURL: "http://keystone-internal:5000",
  KeystonePublicURL: "http://keystone-public:5000",
  TransportURL: "rabbit://user:secret@rabbitmq:5672/?ssl=0",
  NotificationsURL: "",
  DatabaseConnection: "mysql+pymysql://user:p%40ss@galera/manila?read_default_file=/etc/my.cnf",
  MemcachedServers: "a:11211,b:11211",
  Region: "",
  TimeOut: "60",
};

describe("oslo.config", () => {
  const READ_EVERY_OPTION = `
import json, sys
from oslo_config import cfg
sections = {}
cfg.ConfigParser(sys.argv[1], sections).parse()
config = cfg.ConfigOpts()
groups = {name: None if name == "DEFAULT" else name for name in sections}
for name, keys in sections.items():
    config.register_opts([cfg.StrOpt(key) for key in keys], group=groups[name])
config(["--config-file", sys.argv[1]])
print(json.dumps({name: {key: (config[name] if groups[name] else config)[key] for key in keys} for name, keys in sections.items()}))
`;

  function read(text) {
    const file = join(
      folderOf(() => ({ "a.conf": text })),
      "a.conf",
    );
    return JSON.parse(execFileSync(PYTHON, ["-X", "utf8", "-c", READ_EVERY_OPTION, file], { encoding: "utf8" }));
  }

  test("finds each setting in its section", () => {
    const config = read(serviceConfig(facts, { quorumQueues: true, memcachedMtls: false }));
    const login = { auth_url: facts.KeystoneInternalURL, username: "manila", password: facts.ServicePassword };
    expect(config).toMatchObject({
      DEFAULT: { transport_url: facts.TransportURL, rpc_response_timeout: "60", host: "hostgroup" },
      database: { connection: facts.DatabaseConnection, max_retries: "-1" },
      keystone_authtoken: {
        ...login,
        www_authenticate_uri: facts.KeystonePublicURL,
        memcached_servers: "a:11211,b:11211",
      },
      neutron: login,
      nova: { ...login, interface: "internal" },
      barbican: login,
      oslo_messaging_notifications: { driver: "noop" },
      oslo_messaging_rabbit: { rabbit_quorum_queue: "true" },
    });
    expect(config.nova).not.toHaveProperty("region_name");
  });

  test("reads back 2,000 awkward values as they were given, and no other setting", () => {
    const awkward = fc.string({ unit: fc.constantFrom(..."$${}'\"#;=:[] \t\\%aé\u00a0\u001c"), maxLength: 6 });
    const values = fc.sample(
      awkward.filter((text) => !text.includes("\\$")),
      { numRuns: 2000, seed: 1 },
    );
    const section = Object.fromEntries(values.map((value, index) => [`key${index}`, value]));
    expect(read(toIni({ section }))).toEqual({ section });
  });
});

describe("Apache", () => {
  const MODULES = ["mpm_event", "authz_core", "mime", "setenvif", "socache_shmcb", "ssl", "wsgi"];

  /** Lays the files out as the image does, with its paths and users swapped for ones that exist here. */
  async function apache(tls, flags, damage = (text) => text) {
    const generated = httpdFiles({
      metadata: { namespace: "openstack" },
      spec: { apiTimeout: 90, manilaAPI: { tls } },
    });
    const { certificate, privateKey } = await createAuthority({ subject: { commonName: "test" }, lifetimeDays: 1 });
    const root = folderOf((dir) => {
      const local = (name) =>
        damage(generated[name])
          .replace(/\/etc\/httpd|\/etc\/pki\/tls|\/var\/www\/cgi-bin\/manila|\/var\/cache\/mod_ssl/g, dir)
          .replace(/(User |Group |user=|group=)(apache|manila)/g, "$1www-data");
      return {
        "httpd.conf": local("httpd.conf"),
        "conf.d/10-manila_wsgi.conf": local("10-manila_wsgi.conf"),
        "conf.d/ssl.conf": local("ssl.conf"),
        "conf.modules.d/all.conf": MODULES.map(
          (name) => `LoadModule ${name}_module /usr/lib/apache2/modules/mod_${name}.so\n`,
        ).join(""),
        "certs/public.crt": certificate,
        "private/public.key": privateKey,
      };
    });
    const { status, stdout, stderr, error } = spawnSync("/usr/sbin/apache2", [
      "-f",
      join(root, "httpd.conf"),
      ...flags,
    ]);
    if (error) throw error;
    return { status, output: `${stdout}${stderr}` };
  }

  const publicTls = { api: { public: { secretName: "certificate" } } };

  test.each([undefined, publicTls])("accepts the config with TLS %j, and has the internal host first", async (tls) => {
    expect(await apache(tls, ["-t"])).toEqual({ status: 0, output: "Syntax OK\n" });
    const { output } = await apache(tls, ["-t", "-D", "DUMP_VHOSTS"]);
    expect(output).toMatch(/default server manila-internal.openstack.svc.*8786 namevhost manila-public.openstack.svc/s);
  });

  test("notices a misspelt directive", async () => {
    const { output } = await apache(publicTls, ["-t"], (text) => text.replace("SSLUseStapling", "SSLStapling"));
    expect(output).toContain("Invalid command 'SSLStapling'");
  });
});

describe("the health check", () => {
  const row = (binary, host, status = "enabled", state = ":-)") =>
    `manila-${binary} ${host} my zone ${status} ${state} 2026-01-01`;

  async function start(role) {
    const dir = folderOf((dir) => ({
      "healthcheck.py": HEALTH_CHECK,
      "conf/00-config.conf": serviceConfig(facts, {}),
      "conf/03-config.conf": "[DEFAULT]\nenabled_share_backends = nfs, ceph\n",
      "manila-manage": `#!/bin/sh\n[ "$*" = "--config-dir ${dir}/conf service list" ] && cat ${dir}/rows 2>/dev/null\n`,
    }));
    const env = { PATH: `${dir}:/usr/bin:/bin` };
    const child = spawn(join(dir, "healthcheck.py"), [role, `${dir}/conf`, "--port", "0"], {
      env,
      stdio: ["ignore", "pipe", "ignore"],
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    const [line] = await once(createInterface(child.stdout), "line");
    const probe = async () => (await fetch(`http://127.0.0.1:${line.match(/\d+/)[0]}/`)).status;
    function answerTo(...rows) {
      writeFileSync(join(dir, "rows"), ["Binary Host Zone Status State Updated At", "", ...rows].join("\n"));
      return probe();
    }
    return { child, probe, answerTo };
  }

  test("of a scheduler passes only for its own live row, and ends on SIGTERM", async () => {
    const { child, probe, answerTo } = await start("scheduler");
    expect(await probe()).toBe(500);
    expect(await answerTo(row("scheduler", "hostgroup"))).toBe(200);
    expect(await answerTo(row("scheduler", "hostgroup", "disabled"))).toBe(500);
    expect(await answerTo(row("scheduler", "hostgroup", "enabled", "XXX"))).toBe(500);
    expect(await answerTo(row("scheduler", "elsewhere"), row("share", "hostgroup"))).toBe(500);
    child.kill("SIGTERM");
    expect(await once(child, "exit")).toEqual([0, null]);
  });

  test("of a share needs every enabled back end, and no other", async () => {
    const { answerTo } = await start("share");
    const [nfs, ceph] = [row("share", "hostgroup@nfs"), row("share", "hostgroup@ceph")];
    expect(await answerTo(nfs)).toBe(500);
    expect(await answerTo(nfs, ceph, row("share", "hostgroup@alpha", "enabled", "XXX"))).toBe(200);
  });
});
