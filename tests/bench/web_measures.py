"""The measurements of chapter 13's web server, beside nginx and Netty."""

import json
import random
import socket
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from measures import EDDY, NETTY, Plan, Samples, sample_in_turn
from rig import PATIENCE, Rig, Server, find, output_of, reserved_port, running, serving

NGINX = "nginx"
MIB = 2**20
LARGE_MIB = 64
SLOW_CLIENTS = 100

NGINX_SETTINGS = """
daemon off;
master_process off;
pid nginx.pid;
error_log /dev/stdout notice;
events { worker_connections 1024; }
http {
    access_log off;
    sendfile on;
    keepalive_requests 1000000000;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
    uwsgi_temp_path .; scgi_temp_path .;
    server {
        listen 127.0.0.1:PORT;
        root ROOT;
        location = /hello { return 200 hello; }
    }
}
"""


@contextmanager
def serving_nginx(root: Path) -> Iterator[Server]:
    with reserved_port() as port, tempfile.TemporaryDirectory() as home:
        settings = NGINX_SETTINGS.replace("PORT", str(port)).replace("ROOT", json.dumps(str(root)))
        Path(home, "nginx.conf").write_text(settings)
        command = ["/usr/sbin/nginx", "-p", home, "-c", "nginx.conf", "-e", "stderr"]
        with running(command, "0", "RLIMIT_NOFILE") as (pid, _):
            yield Server(pid, port)


@contextmanager
def web_servers(rig: Rig, start: bytes, size: int) -> Iterator[dict[str, Server]]:
    """Each serves /file, which has `start` and then a hole up to `size`."""
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        with open(root / "file", "wb") as file:
            file.write(start)
            file.truncate(size)
        yield {
            NGINX: stack.enter_context(serving_nginx(root)),
            f"{NGINX}, again": stack.enter_context(serving_nginx(root)),
            NETTY: stack.enter_context(serving(rig.java("NettyWeb", str(root / "file")))),
            EDDY: stack.enter_context(serving([*rig.demo("ch13-http"), "--root", str(root)])),
        }


def cpu_for_a_reply(server: Server, seconds: int = 1) -> float:
    before = server.cpu_seconds()
    report = output_of(["wrk", "-t1", "-c64", f"-d{seconds}",
                        f"http://127.0.0.1:{server.port}/hello"])
    if "Non-2xx" in report or "Socket errors" in report:
        raise RuntimeError(report)
    return (server.cpu_seconds() - before) * 1e6 / int(find(r"(\d+) requests in", report))


def cpu_for_a_mebibyte(server: Server) -> float:
    downloads = 8
    before = server.cpu_seconds()
    sizes = output_of(["curl", "-sSf", "--noproxy", "*", "-w", "%{size_download} ",
                       *["-o", "/dev/null", f"http://127.0.0.1:{server.port}/file"] * downloads])
    if sizes.split() != [str(LARGE_MIB * MIB)] * downloads:
        raise RuntimeError(f"the downloads' sizes were {sizes}")
    return (server.cpu_seconds() - before) * 1e6 / (downloads * LARGE_MIB)


def web_cpu(rig: Rig, plan: Plan) -> dict[str, Samples]:
    """Microseconds of server CPU. wrk runs for whole seconds, so it takes fewer turns."""
    kinds = {"a small reply, 64 connections": (cpu_for_a_reply, max(3, plan.slices // 3)),
             "a MiB of a large file": (cpu_for_a_mebibyte, plan.slices)}
    content = random.randbytes(LARGE_MIB * MIB)
    samples: dict[str, Samples] = defaultdict(dict)
    for _ in range(plan.rounds):
        with web_servers(rig, content, len(content)) as servers:
            cpu_for_a_reply(servers[NETTY], plan.slices)  # until Java has compiled it
            for title, (take, turns) in kinds.items():
                takers = {name: partial(take, server) for name, server in servers.items()}
                sample_in_turn(takers, turns, samples[title])
    return samples


def slow_download_memory(rig: Rig) -> Samples:
    """A server's peak resident MiB, while each client takes a few MiB of a 1 GiB file in sips."""
    def take(server: Server) -> float:
        with ExitStack() as stack:
            address = "127.0.0.1", server.port
            clients = [stack.enter_context(socket.create_connection(address, PATIENCE))
                       for _ in range(SLOW_CLIENTS)]
            for client in clients:
                client.sendall(b"GET /file HTTP/1.1\r\nHost: h\r\n\r\n")
            for client in clients * 500:
                if not client.recv(16384):
                    raise RuntimeError("a download ended early")
            status = Path(f"/proc/{server.pid}/status").read_text()
            return int(find(r"^VmHWM:\s+(\d+) kB", status)) / 1024

    with web_servers(rig, b"", 1024 * MIB) as servers:
        return {name: [take(servers[name])] for name in (NGINX, NETTY, EDDY)}
