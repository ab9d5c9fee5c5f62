"""A visitor without a browser: it sends a local server the messages that a browser would."""

import json
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

from lab.runs.desk import Desk
from lab.saving import document, link
from tests.helpers.server import Server
from tests.helpers.tcp_proxy import TcpProxy


class Client:
    def __init__(self, socket: ClientConnection, page: str, query: str) -> None:
        self._socket, self._page, self._revision = socket, page, 0
        # With no scene named, the lessons would wait for a browser to say where it left off.
        self._query = query or ("scene=race" if page == "lesson" else "")
        #: The latest heading, the room's badge, and all the bytes that have come.
        self.heading, self.badge, self.received = "", "", 0
        #: By a widget's label, a component's module or a store: its id, fragment and data.
        self._widgets: dict[str, tuple[str, str, Any]] = {}
        #: By its place on the page, the latest large message, which the server need only name.
        self._kept: dict[tuple[int, ...], ForwardMsg] = {}

    def _note(self, message: ForwardMsg) -> None:
        element, fragment = message.delta.new_element, message.delta.fragment_id
        if message.HasField("page_info_changed"):
            self._query = message.page_info_changed.query_string
        elif element.HasField("exception"):
            raise RuntimeError(element.exception.message)
        elif element.HasField("slider"):
            self._widgets[element.slider.label] = (element.slider.id, fragment, None)
        elif element.HasField("button"):
            self._widgets[element.button.label] = (element.button.id, fragment, None)
        elif element.HasField("radio"):
            self._widgets["radio"] = (element.radio.id, fragment, list(element.radio.options))
        elif element.heading.tag == "h2":
            self.heading = element.heading.body
        elif element.HasField("html") and "data-answered" in element.html.body:
            self.badge = element.html.body
        elif element.HasField("bidi_component"):
            address, shared, own = json.loads(element.bidi_component.bytes)
            content = shared | own
            name = content.get("store") or address.rpartition("/")[2]
            self._widgets[name] = (element.bidi_component.id, fragment, content)

    async def rerun(
        self, state: WidgetState | None = None, fragment: str = "", *, back: bool = False
    ) -> float:
        """Milliseconds until the server has finished answering."""
        request = BackMsg()
        rerun = request.rerun_script
        rerun.page_name, rerun.query_string, rerun.fragment_id = self._page, self._query, fragment
        rerun.is_history_navigation = back
        rerun.widget_states.widgets.extend([state] if state else [])
        self._named = {kept.hash: kept for kept in self._kept.values()}
        rerun.cached_message_hashes.extend(self._named)
        started = time.perf_counter()
        await self._socket.send(request.SerializeToString())
        await self.next_run()
        return 1000 * (time.perf_counter() - started)

    async def next_run(self) -> None:
        """Read to the end of a run, which the server may have begun by itself."""
        while True:
            message = ForwardMsg.FromString(sent := await self._socket.recv(decode=False))
            self.received += len(sent)
            if message.ref_hash:
                message = self._named[message.ref_hash]
            if message.metadata.cacheable:
                self._kept[tuple(message.metadata.delta_path)] = message
            self._note(message)
            finished = message.HasField("script_finished")
            if finished and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return

    async def press(self, label: str) -> None:
        widget, fragment, _ = self._widgets[label]
        await self.rerun(WidgetState(id=widget, trigger_value=True), fragment)

    async def vote(self, option: int) -> None:
        widget, fragment, options = self._widgets["radio"]
        await self.rerun(WidgetState(id=widget, string_value=options[option]), fragment)

    async def has_stored_nothing(self, store: str) -> None:
        await self._tell(store, {"stored": {}})

    async def restore(self, desk: Desk) -> None:
        """Open a desk that the tab keeps, as its Back button would."""
        name = link.tab_name(desk)
        self._query = f"s={name}"
        await self.rerun(back=True)
        parts = {
            "data": document.data_to_json(desk.experiment.data),
            "work": document.work_to_json(desk),
        }
        packed = {part: link.pack(content) for part, content in parts.items()}
        await self._tell("stored_tables.js", {"name": name, **packed})
        if self._widgets["board.js"][2]["about"]["size"] != desk.experiment.size:
            raise RuntimeError("The server answered without opening the desk.")

    async def _tell(self, module: str, message: dict[str, Any]) -> float:
        widget, fragment, _ = self._widgets[module]
        state = WidgetState(id=widget, json_value=json.dumps({"message": message}))
        return await self.rerun(state, fragment)

    async def edit(self, edit: dict[str, Any]) -> float:
        self._revision += 1
        fingerprint = self._widgets["board.js"][2]["about"]["fingerprint"]
        numbered = edit | {"revision": self._revision, "fingerprint": fingerprint}
        return await self._tell("board.js", {"client": "benchmark", "edits": [numbered]})

    async def set_rate(self, lr: float) -> float:
        if "board.js" not in self._widgets:
            state = WidgetState(id=self._widgets["Learning rate"][0])
            state.double_array_value.data.append(lr)
            return await self.rerun(state)
        taken = await self.edit({"lr": lr})
        if self._widgets["board.js"][2]["state"]["lr"] != lr:
            raise RuntimeError("The server answered without taking the edit.")
        return taken

    async def run_code(self, source: str) -> None:
        self._revision += 1
        await self._tell("editor.js", {"source": source, "turn": self._revision})

    @property
    def code_error(self) -> object:
        return self._widgets["editor.js"][2]["error"]


@asynccontextmanager
async def connect_client(
    server: Server | TcpProxy, page: str = "", query: str = ""
) -> AsyncIterator[Client]:
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    options: dict[str, Any] = {"max_size": None, "ping_interval": None, "open_timeout": 120}
    async with connect(address, proxy=None, **options) as socket:
        client = Client(socket, page, query)
        await client.rerun()
        yield client
