"""Measures Eddy beside its peers, and prints the tables of docs/performance.md."""

import argparse
import os
import resource
import sys
from collections.abc import Callable
from pathlib import Path

import measures
import report
import web_measures
from measures import EPOLL, NETTY, Plan
from rig import Rig


def echo(rig: Rig, plan: Plan) -> str:
    samples = measures.echo_cpu(rig, plan)
    report.plot(samples, EPOLL, rig.folder / "performance.png")
    return report.ratio_table(samples, EPOLL, "µs")


def counts(rig: Rig, _: Plan) -> str:
    idle = {"bytes an idle connection": measures.idle_bytes(rig)}
    return "\n".join([report.count_table(measures.echo_counts(rig, measures.SMALL) | idle),
                      report.count_table(measures.echo_counts(rig, measures.CHURN))])


def micro(rig: Rig, plan: Plan) -> str:
    return report.ratio_table({"one pipeline hop": measures.micro(rig, plan, "hop"),
                               "a task from another thread": measures.micro(rig, plan, "execute")},
                              NETTY, "ns")


def store(rig: Rig, plan: Plan) -> str:
    return report.ratio_table(measures.store_cpu(rig, plan), "Redis", "µs")


def web(rig: Rig, plan: Plan) -> str:
    memory = {"peak MiB with 100 slow downloads": web_measures.slow_download_memory(rig, tls=False),
              "the same, with TLS": web_measures.slow_download_memory(rig, tls=True)}
    cpu = web_measures.web_cpu(rig, plan, tls=False) | web_measures.web_cpu(rig, plan, tls=True)
    return report.ratio_table(cpu, web_measures.NGINX, "µs") + "\n" + report.count_table(memory)


PARTS: dict[str, Callable[[Rig, Plan], str]] = {
    part.__name__: part for part in (echo, counts, micro, store, web)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--only", choices=PARTS, nargs="+", default=list(PARTS))
    parser.add_argument("--quick", action="store_true", help="take few samples, for a rough look")
    options = parser.parse_args()

    if not {0, 1} <= os.sched_getaffinity(0):
        sys.exit("The benchmark needs CPUs 0 and 1: one for the server and one for its clients.")
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    if most < measures.IDLE_CONNECTIONS + 2000:
        sys.exit(f"The benchmark needs 12,000 descriptors, and `ulimit -Hn` allows {most:,}.")
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    os.sched_setaffinity(0, {1})

    rig = Rig(options.build)
    plan = Plan(rounds=1, slices=3) if options.quick else Plan(rounds=3, slices=15)
    for name in options.only:
        print(f"## {name}\n", flush=True)
        print(PARTS[name](rig, plan), flush=True)
    if "echo" in options.only:
        print(f"The plot is {rig.folder / 'performance.png'}")


if __name__ == "__main__":
    main()
