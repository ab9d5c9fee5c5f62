"""Descent Lab. Start it with `streamlit run app.py`."""

import require_python  # noqa: F401
from ui.shell import frame

frame.route()
