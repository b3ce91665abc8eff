import type { ObjectOf } from "../../../index.ts";
import { certificateFilesOf, configSecretOf, MTLS_FILES, Paths, scriptsSecretOf } from "../names.ts";
import type { Memcached } from "../neighbours.ts";
import { caBundleStorage, combined, readOnly, type Storage, secretVolume } from "../storage.ts";
import type { Member } from "./component.ts";
import { certificatesOf } from "./inputs.ts";

function extraStorage({ child, component, shareKey }: Member): Storage {
  const names = ["All", "Manila", component.kind.kind, shareKey];
  const entries = (child.spec.extraMounts ?? []).flatMap(({ extraVol }) => extraVol);
  const applicable = entries.filter(
    ({ propagation = [] }) => propagation.length === 0 || propagation.some((name) => names.includes(name)),
  );
  return combined(applicable as Storage[]);
}

function keyStorage(name: string, secretName: string, folder: string, files: Record<string, string>): Storage {
  const volume = secretVolume(name, secretName, 0o400);
  const mounts = Object.entries(files).map(([key, file]) =>
    readOnly(volume, `${Paths.mounted}/${folder}/${file}`, key),
  );
  return { volumes: [volume], mounts };
}

function memcachedStorage({ spec, status }: ObjectOf<typeof Memcached>): Storage | undefined {
  if (!status?.mtlsCert) return undefined;
  const secretName = spec?.tls?.mtls?.authCertSecret?.secretName || status.mtlsCert;
  // A Secret's name may have dots, and a volume's may not.
  return keyStorage(secretName.replaceAll(".", "-"), secretName, "mtls", MTLS_FILES);
}

export function storageOf(member: Member, parent: string, memcached: ObjectOf<typeof Memcached>): Storage {
  const { child, component, name } = member;
  const scripts = secretVolume("scripts", scriptsSecretOf(parent), 0o755);
  const defaults = secretVolume("config-data", configSecretOf(parent), 0o644);
  const custom = secretVolume("config-data-custom", configSecretOf(child.metadata.name), 0o644);
  return combined([
    {
      volumes: [scripts, defaults],
      mounts: [
        readOnly(defaults, `${Paths.mounted}/default`),
        readOnly(scripts, Paths.scripts),
        readOnly(defaults, Paths.myCnf, "my.cnf"),
      ],
    },
    extraStorage(member),
    {
      volumes: [custom],
      mounts: [
        readOnly(custom, Paths.config),
        readOnly(defaults, "/var/lib/kolla/config_files/config.json", `${name}-config.json`),
      ],
    },
    component.storage,
    caBundleStorage(child.spec.tls?.caBundleSecretName),
    memcachedStorage(memcached),
    ...certificatesOf(child.spec).map(([endpoint, secretName]) =>
      keyStorage(`${endpoint}-tls-certs`, secretName, "tls", certificateFilesOf(endpoint)),
    ),
  ]);
}
