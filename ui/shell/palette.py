"""One colour per meaning. The colours themselves are in .streamlit/config.toml."""

import streamlit as st

MEANINGS = ("data", "exact", "descent", "own", "good")

# In a Plotly figure, Streamlit swaps these stand-ins for the theme's chart colours in the browser,
# so a chart follows a switch between light and dark without a rerun.
DATA, EXACT, DESCENT, OWN, GOOD = (f"#{at:06d}" for at in range(1, len(MEANINGS) + 1))


def css() -> str:
    """The same colours as CSS variables, for ui/styles/app.css to choose between."""
    variables = (
        f"--{theme}-{name}:{colour};"
        for theme in ("light", "dark")
        for name, colour in zip(
            MEANINGS, st.get_option(f"theme.{theme}.chartCategoricalColors") or (), strict=False
        )
    )
    pages = (
        f"--{t}-page:{st.get_option(f'theme.{t}.backgroundColor')};" for t in ("light", "dark")
    )
    return ":root{" + "".join([*variables, *pages]) + "}"
