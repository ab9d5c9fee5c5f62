"""Browsers and tabs on AppTest, with the two things that AppTest lacks: storage and server push.

A tab stores only what a mounted storage component sends, and reruns a fragment only when the
product notifies it, so a missing write or notification fails a test as it would in a browser.
"""

import json
import re
from collections import defaultdict
from urllib.parse import parse_qsl

from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.runtime.pages_manager import PagesManager
from streamlit.runtime.scriptrunner_utils.script_run_context import ThreadState
from streamlit.testing.v1 import AppTest

from lab.datasets.catalog import builtin
from lab.room.rooms import ROOMS
from lab.runs.desk import Desk
from lab.runs.experiment import Experiment
from lab.saving import link
from tests.helpers.app_test_speed import patch_app_test
from tests.helpers.server import ROOT
from ui.shell import bell, stored_entries

ORIGIN = "http://127.0.0.1:8501"
TAB_CHOICES = {"teach": "teach-tab", "challenges": "challenges-tab", "gradient_check": "check-tab"}
TEXT_TYPES = ("header", "subheader", "markdown", "caption", "info", "warning", "error", "success")
#: Shared, because AppTest would build one for every session.
COMPONENT_MANAGER = BidiComponentManager()


def unescape_markdown(markdown):
    """Return the text that `ui.shell.text.markdown` escaped."""
    return re.sub(r"\\(.)", r"\1", markdown.replace("\N{WORD JOINER}", ""))


class SimulatedServer:
    def __init__(self, monkeypatch):
        patch_app_test()
        self.tabs, self.running_tab = [], None
        create_entries = stored_entries.Entries

        def create_loaded_entries(store):
            """Skip the run that would load the store, unless the tab tests that run."""
            entries = create_entries(store)
            if self.running_tab.is_storage_preloaded:
                entries.receive({"stored": json.dumps(self.running_tab.get_store(store))})
            return entries

        monkeypatch.setattr(stored_entries, "Entries", create_loaded_entries)
        monkeypatch.setattr(bell, "listen", self._subscribe)
        monkeypatch.setattr(bell, "ring", self._publish)
        # Otherwise every run is a server's first, which starts again and loses its button clicks.
        monkeypatch.setattr(PagesManager, "is_pages_directory_enabled", False)
        self.restart()

    def _subscribe(self, room_code, role):
        self.running_tab.subscription = room_code, role, ThreadState.get().fragment_id
        self.running_tab.is_notified = False

    def _publish(self, room_code, *roles):
        for tab in self.tabs:
            if tab.subscription and tab.subscription[0] == room_code:
                tab.is_notified |= tab.subscription[1] in roles

    def deliver_notifications(self):
        while tab := next((tab for tab in self.tabs if tab.is_notified), None):
            fragment_id, tab.subscription, tab.is_notified = tab.subscription[2], None, False
            if tab.app._fragment_storage.contains(fragment_id):
                tab.execute(fragment_id=fragment_id)

    def restart(self):
        """Drop every room and close every tab. Browsers keep their storage."""
        ROOMS.__init__()
        self.tabs.clear()

    def open(self, url, storage=None, **options):
        """Open `url` in a new browser, whose localStorage holds `storage` by store name."""
        return Tab(self, defaultdict(dict, storage or {}), url, **options)


class Tab:
    def __init__(self, server, storage, url, tab=None, workspace=None, is_storage_preloaded=True):
        self.server, self.storage, self.session_storage = server, storage, {}
        self.subscription, self.is_notified = None, False
        self.is_storage_preloaded, self._written = is_storage_preloaded, {}
        page, _, query = url.partition("?")
        self.app = AppTest.from_file(ROOT / "app.py", default_timeout=60)
        self.app._bidi_component_manager = COMPONENT_MANAGER
        self.app.query_params.update(parse_qsl(query))
        if tab or workspace:
            workspace = workspace or Desk(Experiment(builtin()))
            workspace.choose(TAB_CHOICES.get(page, "tab"), tab)
            self.app.query_params["s"] = link.to_token(workspace)
        server.tabs.append(self)
        self.navigate_to(page)

    # Running

    def get_store(self, name):
        return self.session_storage if name == "scenes" else self.storage[name]

    def execute(self, widget_states=None, fragment_id=None):
        self.server.running_tab = self
        if widget_states is None and fragment_id is None:
            self.app.run()
        else:
            states = widget_states or self.app._tree.get_widget_states()
            self.app._run(states, fragment_id=fragment_id or "")
        assert not self.app.exception, self.app.exception[0].stack_trace
        for data in self.get_components("stored_entries"):
            self._write_store(data["store"], data["changed"])

    def _write_store(self, name, changed):
        written, store = self._written.get(name, {}), self.get_store(name)
        news = {key: value for key, value in changed.items() if written.get(key, ...) != value}
        self._written[name] = changed
        store.update(news)
        for key in [key for key, value in news.items() if value is None]:
            del store[key]
        for other in self.server.tabs:
            is_sibling = other is not self and other.get_store(name) is store
            if is_sibling and (entries := other.app.session_state["stores"].get(name)):
                entries.receive({"news": json.dumps(news)})

    def run(self, widget_states=None):
        self.execute(widget_states)
        self.server.deliver_notifications()
        return self

    # Actions

    def open_tab(self, url, **options):
        """Open `url` in another tab of the same browser."""
        return Tab(self.server, self.storage, url, **options)

    def close(self):
        if self in self.server.tabs:
            self.server.tabs.remove(self)

    def reload(self):
        """Close this tab, and return a new one on the same URL."""
        self.close()
        return self.open_tab(self.url)

    def navigate_to(self, page):
        self.app.context["url"] = f"{ORIGIN}/{page.removeprefix('playground')}"
        self.app.switch_page(f"pages/{page}.py")
        return self.run()

    def click(self, name):
        self.get_widget("button", name).click()
        return self.run()

    def set_value(self, widget_type, name, value):
        self.get_widget(widget_type, name).set_value(value)
        return self.run()

    def select_option(self, index):
        """Select an option of the page's only radio group."""
        (radio,) = self.app.radio
        radio._value = None
        states = self.app._tree.get_widget_states()
        (state,) = [state for state in states.widgets if state.id == radio.id]
        state.string_value = radio.options[index]
        return self.run(states)

    def upload_files(self, contents_by_name):
        files = [(name, text.encode(), "text/plain") for name, text in contents_by_name.items()]
        self.app.file_uploader[0].set_value(files)
        return self.run()

    def send_message(self, key, message):
        """Send `message` from the component that was mounted with `key`."""
        (component_id,) = [
            element.proto.id
            for element in self.app.get("bidi_component")
            if element.proto.id.endswith(f"-{key}")
        ]
        states = self.app._tree.get_widget_states()
        trigger = states.widgets.add(id=_make_trigger_id(component_id, "events"))
        trigger.json_trigger_value = json.dumps([{"event": "message", "value": message}])
        return self.run(states)

    def load_store(self, name):
        return self.send_message(f"store-{name}", {"stored": json.dumps(self.get_store(name))})

    def edit_board(self, **edit):
        board = self.board
        edit |= {
            "revision": board["inbox"]["revision"] + 1,
            "fingerprint": self.visit.on_show.desk.experiment.data.fingerprint,
        }
        return self.send_message(f"board-{board['desk']}", {"client": "test", "edits": [edit]})

    def download_file(self, label):
        """Return the name and the bytes of the file from a `sharing.download_latest` button."""
        (file,) = self.click(label).get_components("download")
        return file["name"], file["content"].encode()

    # Queries

    @property
    def visit(self):
        return self.app.session_state["visit"]

    @property
    def url(self):
        query = "&".join(f"{name}={value}" for name, value in self.visit.params.items())
        return f"{self.visit.page}?{query}"

    @property
    def board(self):
        """The data of the page's board, or None if it has none."""
        return next(iter(self.get_components("board/board")), None)

    @property
    def button_labels(self):
        return [button.label for button in self.app.button]

    @property
    def html(self):
        bodies = (element.proto.body for element in self.app.get("html"))
        return "".join(body for body in bodies if not body.startswith("<style"))

    @property
    def text(self):
        return "\n".join(self.get_texts(*TEXT_TYPES))

    def get_texts(self, *element_types):
        elements = (element for name in element_types for element in self.app.get(name))
        return [unescape_markdown(element.value) for element in elements]

    def get_widget(self, widget_type, name):
        """Return the only widget of `widget_type` whose label or key is `name`."""
        widgets = getattr(self.app, widget_type)
        matches = [widget for widget in widgets if name in (widget.label, widget.key)]
        assert len(matches) == 1, (name, [widget.label for widget in widgets])
        return matches[0]

    def get_components(self, module):
        """Return the data of each mounted component of `module`."""
        payloads = (json.loads(element.proto.bytes) for element in self.app.get("bidi_component"))
        return [shared | own for url, shared, own in payloads if url.endswith(f"/{module}.js")]
