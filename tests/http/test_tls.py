"""Chapter 14 against peers that are not ours: openssl, curl and Python's ssl."""

import socket
import ssl
import subprocess
import tempfile
import unittest
from pathlib import Path

import test_clients
from served import BUILD, LARGE, PATIENCE, Served

ECHO = str(BUILD / "tests/programs/tls_echo")
START_TLS = str(BUILD / "tests/programs/start_tls")


def run(*command: str, text: str = "") -> "subprocess.CompletedProcess[str]":
    return subprocess.run(command, input=text, text=True, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, timeout=PATIENCE, check=False)


def make_identity(folder: Path, name: str, *more: str) -> tuple[str, str]:
    """A certificate for 127.0.0.1 that has signed itself, and its RSA key."""
    certificate, key = str(folder / f"{name}.pem"), str(folder / f"{name}.key")
    run("openssl", "req", "-x509", "-newkey", "rsa:2048", "-subj", f"/CN={name}", "-addext",
        "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key,
        *(more or ["-noenc"])).check_returncode()
    return certificate, key


class OverTls(Served):
    """The server has made its own certificate, and said where that is."""

    program = "ch14-tls"
    scheme = "https"
    certificate: str

    @classmethod
    def setUpClass(cls) -> None:
        super().setUpClass()
        cls.certificate = cls.next_line().removeprefix("its certificate is ")

    def connect(self) -> ssl.SSLSocket:
        context = ssl.create_default_context(cafile=self.certificate)
        context.options &= ~ssl.OP_IGNORE_UNEXPECTED_EOF
        context.set_alpn_protocols(["h2", "http/1.1"])
        plain = socket.create_connection(("127.0.0.1", self.port), PATIENCE)
        return self.enterContext(
            context.wrap_socket(plain, server_hostname="localhost", suppress_ragged_eofs=False))


class Curl(OverTls, test_clients.Curl):
    """All that curl does with chapter 13, it does with this one."""

    def curl(self, *words: str, body: bytes = b"") -> tuple[bytes, str]:
        return super().curl("--cacert", self.certificate, *words, body=body)

    def test_it_does_not_believe_the_certificate_unasked(self) -> None:
        self.assertEqual(run("curl", "--noproxy", "*", self.url("/hello")).returncode, 60)


class Clients(OverTls):
    def test_a_download_ends_with_a_close_notify(self) -> None:
        peer = self.connect()
        self.assertEqual(peer.selected_alpn_protocol(), "http/1.1")
        peer.sendall(b"GET /large HTTP/1.0\r\n\r\n")
        self.assertTrue(peer.makefile("rb").read().endswith(LARGE))

    def test_a_close_notify_is_answered(self) -> None:
        self.assertEqual(self.connect().unwrap().recv(1), b"")

    def test_s_client_gets_each_version_from_1_2(self) -> None:
        def said(*flags: str) -> str:
            return run("openssl", "s_client", "-connect", f"127.0.0.1:{self.port}", "-ign_eof",
                       "-CAfile", self.certificate, "-verify_return_error", *flags,
                       text="GET /hello HTTP/1.0\r\n\r\n").stdout

        for version in "-tls1_2", "-tls1_3":
            self.assertRegex(said(version), r"(?s)Verification: OK.*\n\nhello")
        self.assertIn("alert protocol version", said("-tls1_1", "-cipher", "DEFAULT@SECLEVEL=0"))
        self.assertIn("no application protocol", said("-alpn", "smtp"))


class Stopping(OverTls):
    def test_a_drain_sends_a_close_notify_and_the_certificate_goes(self) -> None:
        peer = self.connect()
        peer.sendall(b"GET /hello HTTP/1.1\r\nHost: h\r\n\r\n")
        self.assertIn(b"hello", peer.recv(1000))
        self.server.terminate()
        self.assertEqual(peer.recv(1), b"")
        peer.close()
        self.assertEqual(self.server.wait(PATIENCE), 0)
        self.assertFalse(Path(self.certificate).exists())


class GivenFiles(Served):
    program = "ch14-tls"

    @classmethod
    def more_flags(cls) -> list[str]:
        certificate, key = make_identity(cls.folder, "site")
        return ["--cert", certificate, "--key", key]

    def test_they_are_used(self) -> None:
        fetched = run("curl", "--noproxy", "*", "-s", "--cacert", str(self.folder / "site.pem"),
                      self.url("/hello", "https"))
        self.assertEqual(fetched.stdout, "hello")

    def test_a_key_with_a_password_is_refused_and_none_is_asked_for(self) -> None:
        certificate, key = make_identity(self.folder, "locked", "-passout", "pass:secret")
        refusal = run(str(BUILD / "bin/ch14-tls"), "serve", "--cert", certificate, "--key", key)
        self.assertEqual(refusal.returncode, 1)
        self.assertRegex(refusal.stdout, r"^.*no password\n$")


class Library(unittest.TestCase):
    """The programs that are linked with eddy::tls."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.certificate, self.key = make_identity(self.folder, "server")

    def start(self, *command: str) -> str:
        """Returns the port that it says it listens on."""
        server = self.enterContext(subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
            text=True))
        self.addCleanup(server.terminate)
        assert server.stdout
        return next(line for line in server.stdout if "127.0.0.1:" in line).split(":")[-1].strip()

    def test_its_client_checks_s_server(self) -> None:
        port = self.start("openssl", "s_server", "-accept", "127.0.0.1:0", "-rev", "-cert",
                          self.certificate, "-key", self.key)
        self.assertEqual(run(ECHO, "say", "127.0.0.1", port, self.certificate).stdout,
                         "TLSv1.3\nenil a\n")
        other, _ = make_identity(self.folder, "other")
        self.assertIn("self-signed", run(ECHO, "say", "127.0.0.1", port, other).stdout)

    def test_its_client_reports_a_stream_that_is_cut_short(self) -> None:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.certificate, self.key)
        listener = self.enterContext(socket.create_server(("127.0.0.1", 0)))
        listener.settimeout(PATIENCE)
        command = [ECHO, "say", "127.0.0.1", str(listener.getsockname()[1]), self.certificate]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as client:
            plain = listener.accept()[0]
            plain.settimeout(PATIENCE)
            with context.wrap_socket(plain, server_side=True) as peer:
                while peer.recv(100):
                    pass
            self.assertIn(b"no close_notify", client.communicate(timeout=PATIENCE)[1])

    def test_its_server_asks_for_a_certificate(self) -> None:
        alice = make_identity(self.folder, "alice")
        address = "127.0.0.1", int(self.start(ECHO, "serve", self.certificate, self.key, alice[0]))
        context = ssl.create_default_context(cafile=self.certificate)
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT

        def greeting() -> bytes:
            plain = socket.create_connection(address, PATIENCE)
            with context.wrap_socket(plain, server_hostname=address[0]) as peer:
                return peer.recv(100)

        self.assertRaisesRegex(ssl.SSLError, "certificate required", greeting)
        context.load_cert_chain(*alice)
        self.assertEqual(greeting(), b"hello, CN=alice\n")

    def test_nothing_from_before_starttls_counts_after_it(self) -> None:
        address = "127.0.0.1", int(self.start(START_TLS, self.certificate, self.key))
        context = ssl.create_default_context(cafile=self.certificate)
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
        for injected in b"", b"evil\n", b"evil\nhalf a li":
            plain = self.enterContext(socket.create_connection(address, PATIENCE))
            plain.sendall(b"hello\nSTARTTLS\n" + injected)
            with plain.makefile("rb", buffering=0) as lines:
                self.assertEqual(lines.readline() + lines.readline(), b"plain hello\nGO\n")
            with context.wrap_socket(plain, server_hostname=address[0]) as peer:
                peer.sendall(b"one\ntwo\n")
                with peer.makefile("rb") as secure:
                    self.assertEqual(secure.readline() + secure.readline(),
                                     b"secure one\nsecure two\n")
