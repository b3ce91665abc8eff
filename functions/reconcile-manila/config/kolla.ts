import { Paths } from "../../../shared/systems/manila/names.ts";

function httpdFile(name: string, folder: string, owner: string): object {
  return { source: `${Paths.mounted}/default/${name}`, dest: `/etc/httpd/${folder}/${name}`, owner, perm: "0644" };
}

function certificates(mount: "tls" | "mtls"): object[] {
  return Object.entries({ certs: "0640", private: "0600" }).map(([folder, perm]) => ({
    source: `${Paths.mounted}/${mount}/${folder}/*`,
    dest: `${Paths.pki}/${folder}/`,
    owner: "manila",
    perm,
    optional: true,
    merge: true,
  }));
}

function worker(binary: string): object {
  return { command: `/usr/bin/${binary} --config-dir ${Paths.config}`, config_files: certificates("mtls") };
}

const api = {
  command: "/usr/sbin/httpd -DFOREGROUND",
  config_files: [
    httpdFile("httpd.conf", "conf", "root"),
    httpdFile("10-manila_wsgi.conf", "conf.d", "root"),
    httpdFile("ssl.conf", "conf.d", "manila"),
    ...certificates("tls"),
    ...certificates("mtls"),
  ],
  permissions: [Paths.logs, "/etc/httpd/run"].map((path) => ({ path, owner: "manila:apache", recurse: true })),
};

/** What each image's entry point copies into place, and then runs. */
export const KOLLA_FILES = {
  "manila-api-config.json": JSON.stringify(api, null, 2),
  "manila-scheduler-config.json": JSON.stringify(worker("manila-scheduler"), null, 2),
  "manila-share-config.json": JSON.stringify(worker("manila-share"), null, 2),
};
