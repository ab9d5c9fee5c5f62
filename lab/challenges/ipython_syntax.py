"""Remove IPython's additions to Python from a source, without moving any line."""

import re
import tokenize
from contextlib import suppress
from typing import NamedTuple

#: Starts a cell, as in the percent format of Jupytext, VS Code and Spyder.
CELL_MARKER = "# %%"
#: A magic or shell command (`%pwd`, `!ls`, `files = !ls`, `pip install x`), or help (`mse?`).
COMMAND = re.compile(
    r"\s*+(([\w, ]+=\s*)?(%%?[A-Za-z]|!(?!=))|\?|[\w.*]+\?\??\s*$|(pip|conda) install )"
)
#: `%time` runs the rest of its line as a statement, which may set names that later lines read.
TIME_MAGIC = re.compile(r"^(\s*)%time +(?=\w)")
#: A cell magic whose body is not Python or, under `%%timeit`, defines nothing.
FOREIGN_CELL = re.compile(r"^%%(?!(time|capture|prun|writefile|file)\b)\w", re.MULTILINE)


class Stripped(NamedTuple):
    source: str
    #: The original text of each line that held a command, by line number.
    commands: dict[int, str]


def split_cells(source: str) -> list[str]:
    """Split `source` before each `CELL_MARKER` line. The parts concatenate to `source`."""
    return re.split(f"^(?={CELL_MARKER})", source, flags=re.MULTILINE)


def strip_commands(source: str, first_line: int = 1) -> Stripped:
    """Blank each IPython command in `source`, whose first line has the number `first_line`.

    Only a line that starts a statement can be a command. The tokenizer identifies those lines, so
    a continuation line that starts with `%` and the text of a string are unchanged.
    """
    lines, commands = source.split("\n"), dict[int, str]()
    read_count = statement_end = bracket_depth = 0
    last_token, is_continued = "", False

    def read_line() -> str:
        nonlocal read_count, is_continued
        if read_count == len(lines):
            return ""
        line = lines[read_count]
        if is_continued:
            lines[read_count], is_continued = "", line.endswith("\\")
        elif statement_end == read_count and COMMAND.match(line):
            commands[first_line + read_count] = line.strip()
            lines[read_count], is_timed = TIME_MAGIC.subn(r"\1", line)
            if not is_timed:
                # The command may be the only statement of a block.
                indent = line.removesuffix(line.lstrip())
                lines[read_count] = f"{indent}pass" if last_token == ":" else ""
                is_continued = line.endswith("\\")
        read_count += 1
        return f"{lines[read_count - 1]}\n"

    # The parser reports a syntax error later, with a better message.
    with suppress(tokenize.TokenError, SyntaxError, ValueError):
        for token in tokenize.generate_tokens(read_line):
            if token.type in (tokenize.NEWLINE, tokenize.NL):
                statement_end = statement_end if bracket_depth else token.start[0]
            elif token.type != tokenize.COMMENT:
                last_token = token.string
            if token.type == tokenize.OP:
                bracket_depth += (token.string in "([{") - (token.string in ")]}")
    return Stripped("\n".join(lines), commands)
