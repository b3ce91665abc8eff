import { HEALTH_PORT } from "../../../shared/systems/manila/names.ts";

/** Runs in the `probe` container. It is a string so that it travels in the function's bundle. */
export const HEALTH_CHECK = `#!/usr/bin/env python3
"""Answers a GET with 200 while this pod's services have a heartbeat in Manila's database."""

import argparse
import http.server
import signal
import socket
import subprocess
import sys

from oslo_config import cfg


def expected_rows(role, config_dir):
    config = cfg.ConfigOpts()
    config.register_opts([
        cfg.StrOpt("host", default=socket.gethostname()),
        cfg.ListOpt("enabled_share_backends", default=[]),
    ])
    config(["--config-dir", config_dir], project="manila")
    hosts = [config.host]
    if role == "share" and config.enabled_share_backends:
        hosts = [f"{config.host}@{backend}" for backend in config.enabled_share_backends]
    return {(f"manila-{role}", host) for host in hosts}


def healthy_rows(config_dir):
    command = ["manila-manage", "--config-dir", config_dir, "service", "list"]
    listing = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, timeout=60).stdout
    rows = (line.split() for line in listing.splitlines())
    # The zone, which comes third, can be empty or hold spaces.
    return {tuple(row[:2]) for row in rows if ("enabled", ":-)") in zip(row[2:], row[3:])}


class Handler(http.server.BaseHTTPRequestHandler):
    timeout = 10

    def do_GET(self):
        try:
            down = sorted(expected - healthy_rows(arguments.config_dir))
        except (OSError, subprocess.SubprocessError) as error:
            return self.send_error(500, explain=f"Cannot list the services: {error}")
        if down:
            return self.send_error(500, explain="Not up: " + ", ".join(" on ".join(row) for row in down))
        self.send_response(200)
        self.end_headers()


class DualStackServer(http.server.HTTPServer):
    address_family = socket.AF_INET6

    def server_bind(self):
        self.socket.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 0)
        super().server_bind()


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("role", choices=["scheduler", "share"])
parser.add_argument("config_dir")
parser.add_argument("--port", type=int, default=${HEALTH_PORT})
arguments = parser.parse_args()
expected = expected_rows(arguments.role, arguments.config_dir)

signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
server_class = DualStackServer if socket.has_dualstack_ipv6() else http.server.HTTPServer
with server_class(("", arguments.port), Handler) as server:
    print(f"Listening on port {server.server_port}", flush=True)
    server.serve_forever()
`;
