import type { Parent } from "../../../shared/systems/manila/kinds.ts";
import {
  API_PORT,
  beside,
  certificateFilesOf,
  ENDPOINTS,
  type Endpoint,
  hostnameOf,
  Paths,
  serviceOf,
} from "../../../shared/systems/manila/names.ts";

const ROOT = "/var/www/cgi-bin/manila";
const AFTER_CLIENT = String.raw`%l %u %t \"%r\" %>s %b \"%{Referer}i\" \"%{User-Agent}i\"`;

const LOGGING = [
  "ErrorLog /dev/stdout",
  String.raw`SetEnvIf X-Forwarded-For "^([^.]*\.){3}" forwarded`,
  "CustomLog /dev/stdout proxy env=forwarded",
  "CustomLog /dev/stdout combined env=!forwarded",
];

const SERVER = [
  "ServerRoot /etc/httpd",
  "ServerName manila.openstack.svc",
  `Listen ${API_PORT}`,
  "Include conf.modules.d/*.conf",
  "User apache",
  "Group apache",
  "ServerTokens Prod",
  "ServerSignature Off",
  "TraceEnable Off",
  "TypesConfig /etc/mime.types",
  `LogFormat "%h ${AFTER_CLIENT}" combined`,
  `LogFormat "%{X-Forwarded-For}i ${AFTER_CLIENT}" proxy`,
  ...LOGGING,
  "Include conf.d/*.conf",
];

const SSL = block("IfModule", "mod_ssl.c", [
  "SSLProtocol all -SSLv3 -TLSv1 -TLSv1.1",
  "SSLCipherSuite ECDHE+AESGCM:DHE+AESGCM:!aNULL:!MD5:!RC4:!3DES",
  "SSLHonorCipherOrder On",
  "SSLSessionCache shmcb:/var/cache/mod_ssl/scache",
  "SSLSessionCacheTimeout 300",
  "SSLUseStapling Off",
  "SSLOptions StdEnvVars",
]);

function block(name: string, argument: string, lines: string[]): string[] {
  return [`<${name} ${argument}>`, ...lines.map((line) => `  ${line}`), `</${name}>`];
}

function https(endpoint: Endpoint): string[] {
  const files = certificateFilesOf(endpoint);
  return [
    "SSLEngine on",
    `SSLCertificateFile ${Paths.pki}/${files["tls.crt"]}`,
    `SSLCertificateKeyFile ${Paths.pki}/${files["tls.key"]}`,
    "SetEnvIf X-Forwarded-Proto https HTTPS=1",
  ];
}

function virtualHost(manila: Parent, endpoint: Endpoint): string[] {
  const { apiTimeout, manilaAPI } = manila.spec;
  return block("VirtualHost", `*:${API_PORT}`, [
    `ServerName ${hostnameOf(beside(manila, serviceOf(endpoint)))}`,
    `Timeout ${apiTimeout}`,
    ...LOGGING,
    ...(manilaAPI.tls?.api?.[endpoint]?.secretName ? https(endpoint) : []),
    `DocumentRoot ${ROOT}`,
    ...block("Directory", ROOT, [
      "Require all granted",
      "AllowOverride None",
      "Options -Indexes +FollowSymLinks +MultiViews",
    ]),
    `WSGIDaemonProcess ${endpoint} processes=4 threads=1 user=manila group=manila display-name=${endpoint}`,
    `WSGIProcessGroup ${endpoint}`,
    "WSGIApplicationGroup %{GLOBAL}",
    "WSGIPassAuthorization On",
    `WSGIScriptAlias / ${ROOT}/manila-wsgi`,
    "IncludeOptional conf_custom/*.conf",
  ]);
}

export function httpdFiles(manila: Parent): Record<string, string> {
  const hosts = ENDPOINTS.flatMap((endpoint) => virtualHost(manila, endpoint));
  const file = (lines: string[]): string => `${lines.join("\n")}\n`;
  return { "httpd.conf": file(SERVER), "10-manila_wsgi.conf": file(hosts), "ssl.conf": file(SSL) };
}
