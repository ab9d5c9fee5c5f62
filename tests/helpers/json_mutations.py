"""A Hypothesis strategy that corrupts one value of a valid JSON or TOML document."""

import copy

from hypothesis import strategies as st

#: As a replacement, it deletes the key or the list item.
DELETE = object()
#: Wrong types and extreme numbers. TOML can represent all of them.
SMALL_VALUES = (
    *(True, "", "x", "1", "\ud800", "undo", "flats"),
    *(0, -1, 3, 0.5, 1e-320, 1e50, 1e103, 1e308, 10**400, float("nan"), float("inf")),
    *([], {}, [[1]], [1, [2]], [1, 2], [1e50, -1e50], ["1", "2"], {"a": 1}),
)
LARGE_VALUES = ([0] * 5_000 + ["x" * 100_000], [[0] * 300] * 300, [[]] * 50_000, "x" * 500_000)
REPLACEMENTS = (None, DELETE, *SMALL_VALUES, [None, None], *LARGE_VALUES)


def list_paths(value):
    """Return the keys and indexes that lead to each nested value, including the empty path.

    A list contributes only its first three items and its last, so that long ones do not dominate.
    """
    keys = ()
    if isinstance(value, dict):
        keys = value
    elif isinstance(value, list):
        keys = [index for index in range(len(value)) if index < 3 or index == len(value) - 1]
    return [(), *((key, *path) for key in keys for path in list_paths(value[key]))]


def replace_value(document, path, replacement):
    """Return a copy of `document` with the value at `path` replaced. A deleted root is None."""
    root = {"document": copy.deepcopy(document)}
    *parent_keys, last_key = ("document", *path)
    parent = root
    for key in parent_keys:
        parent = parent[key]
    if replacement is DELETE:
        del parent[last_key]
    else:
        parent[last_key] = copy.deepcopy(replacement)
    return root.get("document")


@st.composite
def generate_json_mutations(draw, *documents, replacements=REPLACEMENTS):
    """Generate one of `documents` with one value, at any depth, replaced or deleted."""
    document = documents[draw(st.integers(0, len(documents) - 1))]
    path = draw(st.sampled_from(list_paths(document)[::-1]))
    return replace_value(document, path, replacements[draw(st.integers(0, len(replacements) - 1))])
