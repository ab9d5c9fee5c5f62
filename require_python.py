"""Importing this module stops an older Python with a message that states the required version.

Every entry point imports it before any other project module, which an older Python may fail to
parse. The entry points and this module therefore use only syntax that Python 3.10 accepts. An
import that raises is not cached, so the check repeats on every Streamlit rerun.
"""

import sys

MINIMUM_VERSION = (3, 15)
MESSAGE = (
    "Descent Lab needs Python {required} or newer, but this is Python {current}. "
    "Start it with Python {required}, or choose that version in your host's settings."
)

if sys.version_info < MINIMUM_VERSION:
    message = MESSAGE.format(
        required="{}.{}".format(*MINIMUM_VERSION), current="{}.{}".format(*sys.version_info)
    )
    # Hosts hide exceptions and stderr from visitors, so the app shows the message on the page.
    if streamlit := sys.modules.get("streamlit"):
        streamlit.error(message)
        streamlit.stop()
    sys.exit(message)
