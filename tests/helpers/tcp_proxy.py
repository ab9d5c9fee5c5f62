"""A loopback proxy for a local server, which can delay, throttle, count or drop traffic."""

import asyncio
import math
import threading
from contextlib import suppress
from typing import Self

from tests.helpers.server import Server, find_free_port


class TcpProxy:
    def __init__(self, server: Server, round_trip: float = 0.0, megabits: float = math.inf) -> None:
        """Add `round_trip` seconds of latency. All connections share `megabits` per second."""
        self._target, self.round_trip, self.port = server.port, round_trip, find_free_port()
        self._seconds_per_byte, self._idle_time = 8 / (megabits * 1e6), 0.0
        #: Bytes forwarded so far, in both directions.
        self.forwarded_bytes = 0
        self.url = f"http://127.0.0.1:{self.port}"
        self._loop = asyncio.new_event_loop()
        self._writers: set[asyncio.StreamWriter] = set()
        self._is_accepting = True

    async def _forward(self, source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
        def write_chunk(chunk: bytes) -> None:
            if not sink.is_closing():
                sink.write(chunk)

        self._writers.add(sink)
        with suppress(OSError):
            while chunk := await source.read(1 << 16):
                self.forwarded_bytes += len(chunk)
                if self._seconds_per_byte:
                    now = self._loop.time()
                    self._idle_time = (
                        max(self._idle_time, now) + len(chunk) * self._seconds_per_byte
                    )
                    await asyncio.sleep(self._idle_time - now)
                self._loop.call_later(self.round_trip / 2, write_chunk, chunk)
        self._loop.call_later(self.round_trip / 2, sink.close)
        self._writers.discard(sink)

    async def _connect(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(ConnectionRefusedError):
            if self._is_accepting:
                upstream_reader, upstream_writer = await asyncio.open_connection(
                    "127.0.0.1", self._target
                )
                await asyncio.gather(
                    self._forward(reader, upstream_writer), self._forward(upstream_reader, writer)
                )
                return
        writer.close()

    def drop_connections(self) -> None:
        self._is_accepting = False
        for writer in list(self._writers):
            self._loop.call_soon_threadsafe(writer.transport.abort)

    def accept_connections(self) -> None:
        self._is_accepting = True

    def __enter__(self) -> Self:
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        start_listener = asyncio.start_server(self._connect, "127.0.0.1", self.port)
        self._listener = asyncio.run_coroutine_threadsafe(start_listener, self._loop).result()
        return self

    def __exit__(self, *_: object) -> None:
        self.drop_connections()
        self._loop.call_soon_threadsafe(self._listener.close)
