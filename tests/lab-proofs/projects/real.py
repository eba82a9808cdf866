#!/usr/bin/env python3
"""Starts the real server that REAL names, as a project's tests start a learner's.

It takes `--port N`, and prints `listening on 127.0.0.1:PORT` for a server that does not.
"""

import os
import socket
import sys
import time
from typing import NoReturn

HOST = "127.0.0.1"

DANTE_SETTINGS = """
logoutput: stderr
internal: 127.0.0.1 port = {port}
external: 127.0.0.1
clientmethod: none
socksmethod: none
client pass {{ from: 127.0.0.0/8 to: 0.0.0.0/0 }}
socks pass {{ from: 127.0.0.0/8 to: 127.0.0.0/8 command: connect }}
"""


def command_for(name: str, port: int) -> list[str]:
    if name == "memcached":
        # Its threads that tidy the cache wake on timers, so that it would never rest.
        return ["memcached", "-l", HOST, "-p", str(port), "-U", "0", "-u", "nobody", "-c", "2000",
                "-o", "no_lru_maintainer,no_lru_crawler"]
    if name == "microsocks":
        return ["microsocks", "-i", HOST, "-p", str(port)]
    if name == "dante":
        with open("dante.conf", "w") as settings:
            settings.write(DANTE_SETTINGS.format(port=port))
        return ["/usr/sbin/danted", "-f", "dante.conf", "-p", "dante.pid"]
    sys.exit(f"REAL must be memcached, microsocks, dante or chapter 07's program, and not {name}")


def announce_once_listening(port: int) -> NoReturn:
    deadline = time.monotonic() + 10
    while time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex((HOST, port)) == 0:
                break
        time.sleep(0.005)
    else:
        sys.exit(f"nothing came to listen on port {port}")
    os.closerange(3, 64)  # the tests count this process's descriptors too
    print(f"listening on {HOST}:{port}", flush=True)
    os._exit(0)


def main() -> None:
    name = os.environ["REAL"]
    if os.path.basename(name) == "ch07-writing":
        os.execv(name, [name, "serve", "--workers", "2", *sys.argv[1:]])

    # It keeps the port from others, and yet lets a server that also reuses addresses have it.
    reservation = socket.socket()
    reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    reservation.bind((HOST, int(sys.argv[2])))
    port = reservation.getsockname()[1]
    command = command_for(name, port)
    if os.fork() == 0:
        announce_once_listening(port)
    os.execvp(command[0], command)


if __name__ == "__main__":
    main()
