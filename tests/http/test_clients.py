"""Real clients against chapter 13's server."""

import asyncio
import re
import subprocess
import unittest

from websockets import connect  # type: ignore[attr-defined]
from websockets.exceptions import ConnectionClosed

from served import LARGE, PATIENCE, Served


class Curl(Served):
    def curl(self, *words: str, body: bytes = b"") -> tuple[bytes, str]:
        """Returns what it fetched, and its account of the exchange."""
        done = subprocess.run(["curl", "--noproxy", "*", "-sSv", *words], input=body, check=True,
                              capture_output=True, timeout=PATIENCE)
        return done.stdout, done.stderr.decode()

    def test_requests_share_a_connection(self) -> None:
        hello = self.url("/hello")
        fetched, _ = self.curl("-w", "%{num_connects}", hello, self.url("/large"), hello)
        self.assertTrue(fetched == b"hello1" + LARGE + b"0hello0")

    def test_http_1_0_and_head(self) -> None:
        self.assertTrue(self.curl("--http1.0", self.url("/large"))[0] == LARGE)
        heads, _ = self.curl("-I", self.url("/large"), self.url("/hello"))
        self.assertEqual(re.findall(rb"Content-Length: (\d+)", heads), [b"5000000", b"5"])

    def test_an_offer_of_http_2_is_passed_over(self) -> None:
        self.assertEqual(self.curl("--http2", self.url("/hello"))[0], b"hello")

    def test_an_upload_in_chunks_waits_for_100_continue(self) -> None:
        body = LARGE[:1_000_000]
        fetched, account = self.curl("-T", "-", "-H", "Expect: 100-continue", "--expect100-timeout",
                                     str(2 * PATIENCE), self.url("/echo"), body=body)
        self.assertTrue(fetched == body)
        self.assertIn("> Transfer-Encoding: chunked", account)
        self.assertIn("< HTTP/1.1 100 Continue", account)

    def test_an_upload_that_is_too_large_is_refused(self) -> None:
        _, account = self.curl("--data-binary", "@-", self.url("/echo"), body=LARGE)
        self.assertIn("< HTTP/1.1 413", account)
        self.assertNotIn("< HTTP/1.1 100", account)

    def test_a_download_resumes_and_is_then_up_to_date(self) -> None:
        copy = self.folder / "copy"
        copy.write_bytes(LARGE[:1234])
        self.curl("-C", "-", "-o", str(copy), self.url("/large"))
        self.assertTrue(copy.read_bytes() == LARGE)
        self.assertIn("< HTTP/1.1 304", self.curl("-z", str(copy), self.url("/large"))[1])


class Wrk(Served):
    def test_it_sees_no_error(self) -> None:
        for path, then in ("/hello", "keep-alive"), ("/large", "keep-alive"), ("/hello", "close"):
            command = ["wrk", "-t1", "-c8", "-d1", "--timeout", str(PATIENCE),
                       "-H", f"Connection: {then}"]
            report = subprocess.run([*command, self.url(path)], check=True, capture_output=True,
                                    text=True, timeout=PATIENCE).stdout
            self.assertRegex(report, r"\d+ requests in")
            self.assertNotRegex(report, "Socket errors|Non-2xx")


class WebSockets(Served, unittest.IsolatedAsyncioTestCase):
    async def test_messages_fragments_pings_and_the_close(self) -> None:
        async with asyncio.timeout(PATIENCE), connect(self.url("/echo", "ws")) as peer:
            messages: list[str | bytes] = ["", "olá 🌀", b"\0\xff", LARGE[:126], LARGE[:70_000]]
            for message in messages:
                await peer.send(message)
                self.assertEqual(await peer.recv(), message)
            await peer.send(["one ", "", "two"])
            self.assertEqual(await peer.recv(), "one two")
            await (await peer.ping(b"there?"))
            await peer.close(4321, "bye")
            self.assertEqual(peer.close_code, 4321)

    async def test_a_message_that_is_too_large_closes_with_1009(self) -> None:
        async with asyncio.timeout(PATIENCE), connect(self.url("/echo", "ws")) as peer:
            with self.assertRaises(ConnectionClosed):
                await peer.send(LARGE[:2**20 + 1])
                await peer.recv()
            self.assertEqual(peer.close_code, 1009)
