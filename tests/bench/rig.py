"""Starts the servers and drives them. A server runs on CPU 0 and its clients on CPU 1."""

import re
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

Command = Sequence[str]

PATIENCE = 120  # seconds, for any one program
NETTY_JARS = [f"/usr/share/java/{name}.jar" for name in
              ("jctools-core", "netty-common", "netty-buffer", "netty-resolver", "netty-transport",
               "netty-codec", "netty-codec-http", "netty-handler")]


@dataclass(frozen=True)
class Server:
    pid: int
    port: int

    def cpu_seconds(self) -> float:
        return time.clock_gettime((~self.pid << 3) | 2)  # as clock_getcpuclockid(3) makes the id

    def resident_bytes(self) -> int:
        rollup = Path(f"/proc/{self.pid}/smaps_rollup").read_text()
        return 1024 * int(find(r"Rss: +(\d+) kB", rollup))


@dataclass(frozen=True)
class Work:
    mode: str
    connections: int
    size: int


@dataclass(frozen=True)
class Slice:
    """One spell of load. `echoes` and `cpu_ns` leave out the `warm_up` echoes before it."""
    echoes: int
    cpu_ns: int
    warm_up: int


def find(pattern: str, text: str) -> str:
    match = re.search(pattern, text, re.MULTILINE)
    if not match:
        raise RuntimeError(f"expected {pattern!r} in {text[:200]!r}")
    return match[1]


def output_of(command: Command, cpus: str = "1") -> str:
    return subprocess.run(["taskset", "-c", cpus, *command], check=True, text=True,
                          stdout=subprocess.PIPE, timeout=PATIENCE).stdout


@contextmanager
def running(command: Command, cpus: str, ready: str) -> Iterator[tuple[int, str]]:
    """Gives a program's id and its first line that has `ready`. Afterwards it is ended."""
    with subprocess.Popen(["taskset", "-c", cpus, *command], text=True, stdin=subprocess.PIPE,
                          stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout
            line = next((line for line in process.stdout if ready in line), None)
            if line is None:
                raise RuntimeError(f"{command[0]} ended before it was ready")
            yield process.pid, line
        finally:
            process.terminate()
            process.wait(PATIENCE)


@contextmanager
def serving(command: Command) -> Iterator[Server]:
    with running(command, "0", "listening on") as (pid, line):
        yield Server(pid, int(find(r":(\d+)$", line)))


@contextmanager
def reserved_port() -> Iterator[int]:
    """For a server that cannot pick its own. A socket that is only bound holds it."""
    with socket.socket() as reserved:
        reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


@contextmanager
def serving_redis() -> Iterator[Server]:
    with reserved_port() as port:
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
        with running(command, "0", "Ready to accept") as (pid, _):
            yield Server(pid, port)


class Rig:
    """The programs in one build folder."""

    def __init__(self, build: Path) -> None:
        self.folder = build / "bench"
        self.class_path = ":".join([str(self.folder), *NETTY_JARS])
        sources = map(str, Path(__file__).parent.rglob("*.java"))
        output_of(["javac", "-cp", self.class_path, "-d", str(self.folder), *sources], "0,1")

    def native(self, name: str, *arguments: str) -> Command:
        return [str(self.folder / name), *arguments]

    def demo(self, name: str) -> Command:
        return [str(self.folder.parent / "bin" / name), "serve", "--workers", "1", "--port", "0"]

    def java(self, name: str, *arguments: str) -> Command:
        return ["java", "-cp", self.class_path, name, *arguments]

    def load(self, server: Server, work: Work, seconds: float) -> Slice:
        words = work.mode, server.port, work.connections, work.size, seconds, server.pid
        return Slice(*map(int, output_of(self.native("load", *map(str, words))).split()))

    @contextmanager
    def holding(self, server: Server, connections: int) -> Iterator[None]:
        """Keeps idle connections open, each of which has had one echo."""
        words = "idle", server.port, connections, 64
        with running(self.native("load", *map(str, words)), "1", "holding"):
            yield
