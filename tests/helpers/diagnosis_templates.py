"""Parse a message with the templates that produced it, so that tests do not repeat its wording."""

import re
from string import Formatter

from lab.numbers.formatting import as_typed

#: A field's value never contains a sentence boundary.
FIELD_PATTERN = r"((?:(?!\. ).)+?)"


def get_template(name, *modules):
    """Return the template `NAME`, or `NAME:key` of a dict, from the first module that has it."""
    name, _, key = name.partition(":")
    template = next(getattr(module, name) for module in modules if hasattr(module, name))
    return {str(each): value for each, value in template.items()}[key] if key else template


def match_template(template, text):
    """Return the field values of `template` at the start of `text`, and the remaining text."""
    for form in [template] if isinstance(template, str) else template:
        parts = list(Formatter().parse(form))
        pattern = "".join(re.escape(part[0]) + FIELD_PATTERN * bool(part[1]) for part in parts)
        if match := re.match(rf"{pattern}(?: |$)", text):
            fields = [part[1] for part in parts if part[1]]
            return dict(zip(fields, match.groups(), strict=True)), text[match.end() :]
    return None


def parse_message(text, names, *modules):
    """Assert that `text` is exactly the templates in `names`. Return values by "NAME.field"."""
    values = {}
    for name in names.split():
        match = match_template(get_template(name, *modules), text)
        assert match, f"expected {name} at the start of {text!r}"
        fields, text = match
        values |= {f"{name.partition(':')[0]}.{field}": value for field, value in fields.items()}
    assert not text, f"unexpected text after {names}: {text!r}"
    return values


def find_fields(template, text):
    """Return the field values of `template` at any word of `text`, or None if it is absent."""
    starts = (word.start() for word in re.finditer(r"\S+", text))
    matches = (match_template(template, text[start:]) for start in starts)
    return next((match[0] for match in matches if match), None)


def parse_quantity(text):
    """Return the number in a formatted quantity, such as "3,000 €"."""
    return float(as_typed(text.split()[0]))
