"""The measurements. Each gives a list of samples for every server, and samples at the same place
in two lists were taken close together, so that they can be compared as a pair."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial

from rig import Command, Rig, Server, Work, find, output_of, serving, serving_redis

Samples = dict[str, list[float]]

EPOLL = "bare epoll"
CONTROL = "bare epoll, again"
URING = "bare io_uring"
NETTY = "Netty"
EDDY = "Eddy"
ON_URING = "Eddy, io_uring"
COROUTINE = "Eddy, coroutine"
ONE_LOOP = "Eddy, one loop"
ONE_HANDLER = "Eddy, one handler"
WITH_IDLE = "Eddy, 10,000 idle connections"
WITH_TIMERS = "Eddy, 100,000 timers"

SMALL = Work("echo", 64, 64)
CHURN = Work("churn", 16, 64)
WORK = {
    "64 B, 64 connections": SMALL,
    "64 B, 1,000 connections": Work("echo", 1000, 64),
    "64 KiB, 16 connections": Work("echo", 16, 65536),
    "connect, echo, close": CHURN,
}
IDLE_CONNECTIONS = 10_000
SLICE_SECONDS = 0.2


@dataclass(frozen=True)
class Plan:
    """Every round has fresh servers, and visits each of them `slices` times."""
    rounds: int
    slices: int


def echo_servers(rig: Rig) -> dict[str, Command]:
    return {
        EPOLL: rig.native("epoll-echo"),
        CONTROL: rig.native("epoll-echo"),
        URING: rig.native("uring-echo"),
        "libuv": rig.native("uv-echo"),
        "Asio": rig.native("asio-echo"),
        "Asio, coroutine": rig.native("asio-coroutine-echo"),
        NETTY: rig.java("NettyEcho"),
        EDDY: rig.native("eddy-echo", "boss"),
        ON_URING: rig.native("eddy-uring-echo"),
        COROUTINE: rig.native("eddy-coroutine-echo"),
        ONE_LOOP: rig.native("eddy-echo", "one-loop"),
        ONE_HANDLER: rig.native("eddy-echo", "plain"),
        WITH_IDLE: rig.native("eddy-echo", "boss"),
        WITH_TIMERS: rig.native("eddy-echo", "timers"),
    }


def takes_part(name: str, work: Work) -> bool:
    if name == URING:  # its buffers are sized for small messages
        return work.size == SMALL.size
    return work == SMALL or name not in (WITH_IDLE, WITH_TIMERS)


@contextmanager
def started(rig: Rig, name: str, command: Command) -> Iterator[Server]:
    with serving(command) as server, rig.holding(server, IDLE_CONNECTIONS * (name == WITH_IDLE)):
        yield server


def sample_in_turn(takers: Mapping[str, Callable[[], float]], times: int, into: Samples) -> None:
    """Takes one sample from each, in a new order every time."""
    for _ in range(times):
        for name in random.sample(list(takers), len(takers)):
            into.setdefault(name, []).append(takers[name]())


def echo_cpu(rig: Rig, plan: Plan) -> dict[str, Samples]:
    """Microseconds of server CPU for each echo, by kind of work."""
    def take(server: Server, work: Work) -> float:
        result = rig.load(server, work, SLICE_SECONDS)
        return result.cpu_ns / result.echoes / 1000

    samples: dict[str, Samples] = defaultdict(dict)
    for _ in range(plan.rounds):
        with ExitStack() as stack:
            servers = {name: stack.enter_context(started(rig, name, command))
                       for name, command in echo_servers(rig).items() if name != ONE_HANDLER}
            for work in [*WORK.values(), *WORK.values()]:  # until Java has compiled every path
                rig.load(servers[NETTY], work, plan.slices / (3 if work.mode == "churn" else 10))
            for title, work in WORK.items():
                takers = {name: partial(take, server, work) for name, server in servers.items()
                          if takes_part(name, work)}
                sample_in_turn(takers, plan.slices, samples[title])
    return samples


CALLS = {
    "allocations": r"malloc|calloc|realloc|aligned_alloc|memalign",
    "locks": r"pthread_mutex_lock\S*",
    "`epoll_ctl` calls": r"epoll_ctl",
}


def echo_counts(rig: Rig, work: Work) -> dict[str, Samples]:
    """What callgrind counts for each echo. Taking a short run from a long one leaves out the
    start and the end."""
    def count(name: str, command: Command, seconds: float) -> tuple[int, dict[str, int]]:
        file = rig.folder / "callgrind.out"
        valgrind = ["valgrind", "-q", "--tool=callgrind", "--compress-strings=no",
                    f"--callgrind-out-file={file}"]
        with ExitStack() as idle:  # closed after the server, which so does no work for it
            with serving([*valgrind, *command]) as server:
                idle.enter_context(rig.holding(server, IDLE_CONNECTIONS * (name == WITH_IDLE)))
                result = rig.load(server, work, seconds)
        profile = file.read_text()
        counts = {"user instructions": int(find(r"^summary: (\d+)", profile))}
        for title, functions in CALLS.items():
            calls = re.findall(rf"^cfn=(?:{functions})\ncalls=(\d+)", profile, re.MULTILINE)
            counts[title] = sum(map(int, calls))
        return result.echoes + result.warm_up, counts

    samples: dict[str, Samples] = defaultdict(dict)
    for name, command in echo_servers(rig).items():
        # Valgrind hangs in a program that waits on a ring.
        if name not in (CONTROL, NETTY, ONE_LOOP, URING, ON_URING) and takes_part(name, work):
            (few, short), (many, long) = count(name, command, 0.3), count(name, command, 3)
            for title in long:
                samples[title][name] = [(long[title] - short[title]) / (many - few)]
    return samples


def idle_bytes(rig: Rig) -> Samples:
    """How much a server grows for each idle connection. For Java that is its live heap."""
    def size(name: str, server: Server) -> int:
        if name != NETTY:
            return server.resident_bytes()
        histogram = output_of(["jcmd", str(server.pid), "GC.class_histogram"])
        return int(find(r"^Total +\d+ +(\d+)", histogram))

    samples: Samples = {}
    for name, command in echo_servers(rig).items():
        if name in (CONTROL, URING, ONE_LOOP, WITH_IDLE, WITH_TIMERS):
            continue
        with serving(command) as server, rig.holding(server, 1):
            before = size(name, server)
            with rig.holding(server, IDLE_CONNECTIONS):
                samples[name] = [(size(name, server) - before) / IDLE_CONNECTIONS]
    return samples


def micro(rig: Rig, plan: Plan, test: str) -> Samples:
    """Nanoseconds for a "hop" or an "execute". The first three trials only warm up."""
    commands = {NETTY: rig.java("NettyMicro", test), EDDY: rig.native("eddy-micro", test)}
    samples: Samples = defaultdict(list)
    for _ in range(3 * plan.rounds):
        for name, command in commands.items():
            samples[name] += map(float, output_of(command, "0,1").split()[3:])
    return samples


def store_cpu(rig: Rig, plan: Plan) -> dict[str, Samples]:
    """Microseconds of server CPU for each command, pipelined 16 deep on 50 connections."""
    requests = 200_000

    def take(server: Server, command: str) -> float:
        before = server.cpu_seconds()
        output_of(["redis-benchmark", "-h", "127.0.0.1", "-p", str(server.port), "-c", "50",
                   "-P", "16", "-n", str(requests), "-t", command, "--csv"])
        return (server.cpu_seconds() - before) * 1e6 / requests

    samples: dict[str, Samples] = defaultdict(dict)
    for _ in range(plan.rounds):
        with serving_redis() as redis, serving(rig.demo("ch12-capstone")) as eddy:
            for command in "SET", "GET":
                takers = {"Redis": partial(take, redis, command),
                          EDDY: partial(take, eddy, command)}
                sample_in_turn(takers, plan.slices, samples[command])
    return samples
