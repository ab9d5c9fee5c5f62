"""Every message is one whole template in a words.py, separate from the logic that selects it."""

import ast
import importlib
import re
from collections import defaultdict
from string import Formatter

import pytest

from lab.numbers.plural import Plural
from tests.helpers.server import ROOT

SENTENCE = re.compile(r"[A-Za-z]{2} [a-z]{2}.*[a-z)”][.?!…:]\**\s*$|[a-z]\. [A-Z][a-z]", re.DOTALL)
#: A word beside a value in an f-string.
PHRASE = re.compile(r"(?:^|\s)[A-Za-z][a-z]+(?:[.,:]?\s|\.$)|\s[a-z]{2,}$")
#: Characters that distinguish markup, TeX and regular expressions from prose.
CODE = re.compile(r"[<>\\|]|\(\?|^\w+=")


@pytest.fixture(scope="module")
def nodes_by_module():
    """All AST nodes of each product module outside `core`, by dotted module name."""
    return {
        ".".join(path.relative_to(ROOT).with_suffix("").parts): list(
            ast.walk(ast.parse(path.read_text("utf-8")))
        )
        for package in ("lab", "ui", "commands", "pages")
        for path in (ROOT / package).rglob("*.py")
    }


def find_prose(nodes):
    """Yield the line number and text of each string that is prose and is not a docstring."""
    docstring_ids = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        if isinstance(node, ast.JoinedStr):
            text = "{}".join(p.value if isinstance(p, ast.Constant) else "" for p in node.values)
            if PHRASE.search(text) and not CODE.search(text):
                yield node.lineno, text
        text = node.value if isinstance(node, ast.Constant) else None
        if isinstance(text, str) and id(node) not in docstring_ids and SENTENCE.search(text):
            yield node.lineno, text


def get_field_names(template):
    forms = template if isinstance(template, Plural) else [template]
    names = {field for form in forms for _, field, *_ in Formatter().parse(form) if field}
    return names - {"n"} if isinstance(template, Plural) else names


def find_template_references(module, nodes):
    """Yield (words module, template name, keyword names of a `format` call or None)."""
    imports = {
        alias.asname or alias.name: f"{node.module}.words"
        for node in nodes
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
        if alias.name == "words"
    }
    for node in nodes:
        match node:
            case ast.Attribute(ast.Name(alias), name) if alias in imports:
                yield imports[alias], name, None
            case ast.Name(name, ast.Load()) if module.endswith(".words"):
                yield module, name, None
            case ast.Call(
                ast.Attribute(ast.Attribute(ast.Name(alias), name), "format"), _, keywords
            ) if alias in imports and all(keyword.arg for keyword in keywords):
                yield imports[alias], name, {keyword.arg for keyword in keywords}


def test_prose_appears_only_in_words_modules(nodes_by_module):
    modules_with_prose = {name for name, nodes in nodes_by_module.items() if any(find_prose(nodes))}
    assert "lab.slopes.words" in modules_with_prose
    misplaced = {
        name: list(find_prose(nodes_by_module[name]))
        for name in modules_with_prose
        if not name.endswith(".words")
    }
    assert misplaced == {}


def test_each_template_is_used_and_formatted_with_exactly_its_fields(nodes_by_module):
    used_names = defaultdict(set)
    for module, nodes in nodes_by_module.items():
        for words_module, name, keywords in find_template_references(module, nodes):
            used_names[words_module].add(name)
            if keywords is not None:
                template = getattr(importlib.import_module(words_module), name)
                assert keywords == get_field_names(template), (module, name)
    for module in nodes_by_module:
        if module.endswith(".words"):
            names = {name for name in vars(importlib.import_module(module)) if name.isupper()}
            assert names - used_names[module] == set(), module
