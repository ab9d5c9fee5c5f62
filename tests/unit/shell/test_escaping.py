"""A user's text stays plain text in Markdown, TeX and Plotly labels."""

import string

import pytest

from ui.shell import text

JOINER = "\N{WORD JOINER}"


def test_markdown_escapes_all_ascii_punctuation_and_nothing_else():
    for character in string.punctuation:
        assert text.markdown(character).removesuffix(JOINER) == f"\\{character}"
    plain = f"{string.ascii_letters}{string.digits}é²"
    assert text.markdown(f" {plain}\n\n\t{plain} ") == f"{plain} {plain}"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (":smile:", r"\:|smile\:|"),
        ("a@b", r"a\@|b"),
        ("www.a WWW", r"www|\.a WWW|"),
        ("-> <- --", r"\-|\> \<|\- \-|\-"),
        (">= <=", r"\>|\= \<|\="),
        ("a-b < c", r"a\-b \< c"),
    ],
)
def test_markdown_breaks_up_links_emoji_codes_and_arrows(source, expected):
    assert text.markdown(source) == expected.replace("|", JOINER)


@pytest.mark.parametrize(
    ("number", "expected"),
    [
        ("−1,234.5", "-1{,}234.5"),
        ("≈ 2", r"\approx\ 2"),
        ("−1.5×10⁻¹²", r"-1.5\times10^{-12}"),
    ],
)
def test_tex_typesets_a_formatted_number(number, expected):
    assert text.tex(number) == expected


def test_plotly_label_has_no_markup_math_or_template():
    assert text.plotly('<b>\n "$x$" & %{y}') == '&lt;b&gt; "&#36;x&#36;" &amp; &#37;{y}'


@pytest.mark.parametrize(
    "expected",
    ["!|[image](a) !|[b]", "```mer|maid MER|MAID", "&|#109;", "**Bold**! [a](b) & merry"],
)
def test_course_markdown_loses_only_images_diagrams_and_character_references(expected):
    assert text.authored(expected.replace("|", "")) == expected.replace("|", JOINER)
