"""Remove AppTest's fixed costs, which otherwise exceed the time to render a page."""

from functools import cache
from unittest.mock import MagicMock

from streamlit.components.v2 import manifest_scanner
from streamlit.elements import html
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner.script_cache import ScriptCache
from streamlit.testing.v1 import app_test, local_script_runner


def join_script_thread(runner, timeout):
    """Replace AppTest's wait, which polls every millisecond."""
    runner._script_thread.join(timeout)
    assert runner.script_stopped(), f"The script did not finish within {timeout} s."


@cache
def patch_app_test():
    """Patch Streamlit once, for the rest of the process."""
    script_cache, mock_runtime = ScriptCache(), MagicMock(spec=Runtime)
    app_test.ScriptCache = local_script_runner.ScriptCache = lambda: script_cache
    app_test.MagicMock = lambda spec: mock_runtime
    local_script_runner.require_widgets_deltas = join_script_thread
    # These read the metadata of every installed package, and scan the whole stylesheet.
    manifest_scanner.scan_component_manifests = cache(manifest_scanner.scan_component_manifests)
    html._html_only_style_tags = cache(html._html_only_style_tags)
