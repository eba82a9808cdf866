"""The measurements of the web server of chapters 13 and 14, beside nginx and Netty."""

import json
import random
import socket
import ssl
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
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
        listen 127.0.0.1:PORT TLS;
        root ROOT;
        location = /hello { return 200 hello; }
    }
}
"""


def make_identity(folder: Path) -> tuple[str, str]:
    certificate, key = str(folder / "certificate.pem"), str(folder / "key.pem")
    output_of(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
               "-noenc", "-subj", "/CN=bench", "-out", certificate, "-keyout", key])
    return certificate, key


@contextmanager
def serving_nginx(root: Path, identity: tuple[str, str] | None) -> Iterator[Server]:
    tls = "" if identity is None else (
        f"ssl; ssl_protocols TLSv1.3; ssl_certificate {json.dumps(identity[0])};"
        f"ssl_certificate_key {json.dumps(identity[1])}")
    with reserved_port() as port, tempfile.TemporaryDirectory() as home:
        settings = NGINX_SETTINGS.replace("PORT TLS", f"{port} {tls}")
        Path(home, "nginx.conf").write_text(settings.replace("ROOT", json.dumps(str(root))))
        command = ["/usr/sbin/nginx", "-p", home, "-c", "nginx.conf", "-e", "stderr"]
        with running(command, "0", "RLIMIT_NOFILE") as (pid, _):
            yield Server(pid, port)


@contextmanager
def web_servers(rig: Rig, start: bytes, size: int, tls: bool) -> Iterator[dict[str, Server]]:
    """Each serves /file, which has `start` and then a hole up to `size`."""
    with ExitStack() as stack:
        root = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        with open(root / "file", "wb") as file:
            file.write(start)
            file.truncate(size)
        identity = make_identity(root) if tls else None
        eddy = rig.demo("ch13-http") if identity is None else [
            *rig.demo("ch14-tls"), "--cert", identity[0], "--key", identity[1]]
        netty = rig.java("NettyWeb", str(root / "file"), *(identity or ()))
        yield {
            NGINX: stack.enter_context(serving_nginx(root, identity)),
            f"{NGINX}, again": stack.enter_context(serving_nginx(root, identity)),
            NETTY: stack.enter_context(serving(netty)),
            EDDY: stack.enter_context(serving([*eddy, "--root", str(root)])),
        }


def url(server: Server, tls: bool, path: str) -> str:
    return f"{'https' if tls else 'http'}://127.0.0.1:{server.port}{path}"


def cpu_for_a_reply(server: Server, tls: bool, seconds: int = 1) -> float:
    before = server.cpu_seconds()
    report = output_of(["wrk", "-t1", "-c64", f"-d{seconds}", url(server, tls, "/hello")])
    if "Non-2xx" in report or "Socket errors" in report:
        raise RuntimeError(report)
    return (server.cpu_seconds() - before) * 1e6 / int(find(r"(\d+) requests in", report))


def cpu_for_a_mebibyte(server: Server, tls: bool) -> float:
    downloads = 2 if tls else 8
    before = server.cpu_seconds()
    sizes = output_of(["curl", "-sSfk", "--noproxy", "*", "-w", "%{size_download} ",
                       "--tls13-ciphers", "TLS_AES_256_GCM_SHA384",
                       *["-o", "/dev/null", url(server, tls, "/file")] * downloads])
    if sizes.split() != [str(LARGE_MIB * MIB)] * downloads:
        raise RuntimeError(f"the downloads' sizes were {sizes}")
    return (server.cpu_seconds() - before) * 1e6 / (downloads * LARGE_MIB)


def web_cpu(rig: Rig, plan: Plan, tls: bool) -> dict[str, Samples]:
    """Microseconds of server CPU. wrk runs for whole seconds, so it takes fewer turns."""
    kinds: dict[str, tuple[Callable[[Server, bool], float], int]] = {
        "a MiB of a large file, with TLS": (cpu_for_a_mebibyte, plan.slices)} if tls else {
        "a small reply, 64 connections": (cpu_for_a_reply, max(3, plan.slices // 3)),
        "a MiB of a large file": (cpu_for_a_mebibyte, plan.slices)}
    content = random.randbytes(LARGE_MIB * MIB)
    samples: dict[str, Samples] = defaultdict(dict)
    for _ in range(plan.rounds):
        with web_servers(rig, content, len(content), tls) as servers:
            cpu_for_a_reply(servers[NETTY], tls, plan.slices)  # until Java has compiled it
            cpu_for_a_mebibyte(servers[NETTY], tls)
            for title, (take, turns) in kinds.items():
                takers: dict[str, Callable[[], float]] = {
                    name: partial(take, server, tls) for name, server in servers.items()}
                sample_in_turn(takers, turns, samples[title])
    return samples


def peak_with_slow_clients(server: Server, tls: bool) -> float:
    """A server's peak resident MiB, while each client takes a few MiB of /file in sips."""
    careless = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    careless.check_hostname, careless.verify_mode = False, ssl.CERT_NONE
    with ExitStack() as stack:
        clients: list[socket.socket] = []
        for _ in range(SLOW_CLIENTS):
            plain = socket.create_connection(("127.0.0.1", server.port), PATIENCE)
            clients.append(stack.enter_context(careless.wrap_socket(plain) if tls else plain))
            clients[-1].sendall(b"GET /file HTTP/1.1\r\nHost: h\r\n\r\n")
        for client in clients * 500:
            if not client.recv(16384):
                raise RuntimeError("a download ended early")
        status = Path(f"/proc/{server.pid}/status").read_text()
    return int(find(r"^VmHWM:\s+(\d+) kB", status)) / 1024


def slow_download_memory(rig: Rig, tls: bool) -> Samples:
    with web_servers(rig, b"", 1024 * MIB, tls) as servers:
        return {name: [peak_with_slow_clients(servers[name], tls)] for name in (NGINX, NETTY, EDDY)}
