"""The many ways that books, LaTeX and NumPy spell a formula, brought down to one set of tokens."""

import re
import unicodedata

from lab.numbers.formatting import PLAIN_DIGITS
from lab.slopes import words

NAMES = ("x", "y", "w", "b", "N", "prediction", "error", "e")
FUNCTIONS = ("mean", "sum", "abs", "sign", "sqrt", "len", "dot", "square")
#: NumPy's names for the signs, which take two things.
NAMED_SIGNS = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "power": "^"}
SIGMA = "∑"

_ALSO = {
    "x": "z xs zs X Z",
    "y": "ys Y y_true",
    "w": "W slope weight",
    "b": "B c bias intercept",
    "N": "n n_samples num_samples n_points",
    "prediction": "predictions pred preds predicted ŷ Ŷ y_hat yhat Y_hat y_pred Y_pred ypred "
    "y_predicted",
    "error": "errors err",
    "e": "residual residuals",
    "mean": "average",
    "abs": "absolute fabs",
    "sign": "sgn",
    "dot": "matmul inner",
}
ALIASES = {alias: name for name, aliases in _ALSO.items() for alias in aliases.split()}

_SIGNS = str.maketrans(
    dict.fromkeys("−–—", "-")
    | dict.fromkeys("×·⋅∙•∗", "*")
    | dict.fromkeys("÷∕⁄", "/")
    | {"Σ": SIGMA, "∣": "|", "ᵀ": ".T ", "½": "(1/2)", "$": ""}
)
_LOWER = r"i(?:\s*=\s*[01])?"
_LIMITS = (
    rf"(?:_?(?:\{{{_LOWER}\}}|\({_LOWER}(?:\s*(?:to|\.\.+|,)\s*[nNm])?\)|i=1[nNm]|{_LOWER}))?"
    r"(?:\^(?:\{[nNm]\}|\([nNm]\)|[nNm]))?"
)
#: In order. Every sum runs over all the points, so its limits and the index i say nothing.
_REWRITES = (
    (r"\b(?:np|numpy|math)\.|\\(?:left|right|limits)", ""),
    (r"\\[,;! ]|;\s*$|,?\s*axis\s*=\s*0|\bfloat(?=\s*\()", " "),
    (r"\bsize(?=\s*\()", "len"),
    (r"(?<=[_{(\[])j(?![a-z])", "i"),
    (r"\bfor\s+x_?i?\s*,\s*y_?i?\s+in\s+zip\([xX]s?\s*,\s*[yY]s?\)", ""),
    (r"\by['′]", " ŷ "),
    (r"\\(?:text|mathrm|operatorname)\{(\w+)\}", r" \1 "),
    (r"\\(?:cdot|times)|\.\*", "*"),
    (r"\*\*|\.\^", "^"),
    (rf"(?:{SIGMA}|\\sum|\bsum(?=_)){_LIMITS}", SIGMA),
    (r"\bfor i in range\((?:[nNm]|len\(\w+\))\)", ""),
    (r"_i(?![a-z]{2})|_\{i\}|\[i\]|\^?\(i\)|\^\{\(i\)\}", ""),
    (r"\\hat\s*(?:\{y\}|y)", " ŷ "),
    (r"\\bar\s*\{([xyz])\}|([xyz])(?:\u0304|\u0305|_?bar\b)", r" mean(\1\2) "),
    ("ȳ", " mean(y) "),
    (r"\b[hf]_?(?:θ|\\?theta|wb|\{[^{}]*\})?\([xX]\)", " ŷ "),
    (r"(?:[θβ]|\\?theta|\\?beta|\bw)(?:_?0|_\{0\})", " b "),
    (r"(?:[θβ]|\\?theta|\\?beta|\bw)(?:_?1|_\{1\})", " w "),
    (r"\.(?:size\b|shape\[0\])", ".len()"),
    (r"\.T\b|\^T\b", " "),
    (r"\\(?:[dt]?frac)", " frac"),
    (r"\\sqrt", " sqrt"),
)
_TOKEN = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|[^\W\d]\w*|\S")
_LETTER = "[wbxyzemNnŷ]"
#: What stands before the formula, as in dL/dw =. A sum's i=1 is no such thing.
_LABEL = re.compile(r"(?:[\w\s∂∇/\\(){},]+(?<!i)(?<!i )=)+")


class FormulaError(ValueError):
    """Says what is wrong with a formula, in words meant for its author."""


def _unlabelled(text: str, parameter: str) -> str:
    label = _LABEL.match(text)
    if not label:
        return text
    named = re.search(r"(?:[d∂∇_]|partial)\s*([wb])\b", label[0])
    if named and named[1] != parameter:
        raise FormulaError(words.OTHER_BOX.format(name=named[1]))
    return text[label.end() :]


def _words(word: str) -> list[str]:
    """A known word, or the letters of a product such as wx."""
    if word.lower() in FUNCTIONS:
        return [word.lower()]
    known = word in (*NAMES, *ALIASES)
    joined = not known and re.fullmatch(f"(?:{_LETTER}i?){{1,3}}", word)
    return [ALIASES.get(part, part) for part in (re.findall(_LETTER, word) if joined else [word])]


def tokens(text: str, parameter: str) -> list[str]:
    """The formula for the slope along `parameter`, as numbers, words and signs."""
    text = re.sub("⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda up: f"^({up[0].translate(PLAIN_DIGITS)})", text)
    text = unicodedata.normalize("NFKC", text.translate(_SIGNS))
    text = _unlabelled(text, parameter)
    for spelling, plain in _REWRITES:
        text = re.sub(spelling, plain, text)
    if doubt := re.search(r"/\s*([0-9.]+)([nNm])\b", text):
        below, name = doubt.groups()
        raise FormulaError(words.TWO_READINGS.format(below=below, name=name))
    return [word for token in _TOKEN.findall(text) for word in _words(token)]
