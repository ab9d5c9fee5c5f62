"""The chain rule's diagram. Every model uses this one."""

from collections.abc import Sequence
from itertools import chain

import streamlit as st


def diagram(sources: Sequence[str], nodes: Sequence[str], rates: Sequence[str]) -> None:
    """Two parameters feed the first node. There is a rate from each, and one between two nodes."""
    onward = chain.from_iterable(zip(rates[2:], nodes[1:], strict=True))
    # ui/styles/chain.css tells them apart by this order.
    with st.container(key="chain", gap=None):
        for written in (*sources, *rates[:2], nodes[0], *onward):
            st.markdown(written)
