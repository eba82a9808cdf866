"""The real clients' tests again, with the servers on io_uring."""

import subprocess
import unittest

import test_clients
import test_tls
from served import BUILD, PATIENCE, Served


def setUpModule() -> None:
    demo = subprocess.run([str(BUILD / "bin/ch16-io-uring"), "--connections", "1"], check=True,
                          text=True, stdout=subprocess.PIPE, timeout=PATIENCE)
    for line in demo.stdout.splitlines():
        if "cannot be shown" in line:
            raise unittest.SkipTest(line)


class OnUring(Served):
    @classmethod
    def more_flags(cls) -> list[str]:
        return ["--transport", "uring"]


class Curl(OnUring, test_clients.Curl):
    pass


class WebSockets(OnUring, test_clients.WebSockets):
    pass


class TlsCurl(OnUring, test_tls.Curl):
    pass


class TlsClients(OnUring, test_tls.Clients):
    pass


class TlsStopping(OnUring, test_tls.Stopping):
    pass
