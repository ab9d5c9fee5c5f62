"""Parsing, evaluating and typesetting a typed gradient formula."""

import numpy as np
import pytest
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st

from core import gradients
from lab.slopes import words
from lab.slopes.formula import Formulas
from lab.slopes.mistakes import RIGHT
from lab.slopes.spellings import FormulaError
from lab.slopes.typeset import tex

W, B, Z, YS = 1.5, -2.25, np.array([1.0, 2, 4]), np.array([3.0, 4, 9])
GRADIENT = gradients(W, B, Z, YS)
NAMES = "x, y, w, b, N, prediction, error, e"
FUNCTIONS = "mean, sum, abs, sign, sqrt, len, dot, square"


def evaluate_formula(text):
    return Formulas(text, "0")(W, B, Z, YS).dw


@pytest.mark.parametrize(
    "dw",
    [
        "-2*mean(e*x)",
        "-(2/N)*sum(e*x)",
        " dw = 2 × np.mean(error·z) ",
        "−2e0/len(x)*sum((y - m*x - b)*x)",
        "2*(w*mean(x^2) + b*mean(x) - mean(x*y))",
        "2*mean(w*x² + b*x - y*x)",
        "(2/m)*sum((prediction-y)*x)",
        "dL/dw = (2/N) Σ (ŷ − y) x",
        "∂L/∂w = −2/n ∑ x_i(y_i − y_hat_i)",
        "∂J/∂m = -(2÷n)⋅Σᵢ₌₁ⁿ xᵢ(yᵢ − (mxᵢ + b))",
        "∂MSE/∂w = 2/m Σ_{i=1}^{m} (h(x^(i)) − y^(i)) x^(i)",
        "2/N Σ(i=1 to N) (wxi + b − yi)xi",
        "2/N * sum[(y\u0302 - y) * x]",
        "2/N [w Σx² + b Σx − Σxy]",
        r"\frac{\partial L}{\partial w} = \frac{2}{n}\sum_{i=1}^{n}\left(\hat{y}_i-y_i\right)x_i",
        "grad_w = 2 * ((y_pred - y) * X).mean()",
        "(2 / m) * np.dot(X.T, (y_pred - y))",
        "2/len(y) * np.sum(np.dot(error, x))",
        "2 * x.dot(np.dot(x, w) + b - y) / x.shape[0]",
        "2/x.size * x.T @ error",
        "2/N*sum((w*x[i] + b - y[i])*x[i] for i in range(N))",
        "mean(-2e x)",
        "2 mean(|e| sign(error) x)",
        "2*m**-1*sum(error*x)",
        "2/m Σ (θ₀ + θ₁x − y)x",
        "(-2/n)*sum(x*(y-(m*x+c)))",
        "-(2/float(N))*sum(x*(y-y_pred))",
        "dw = 2*np.mean(np.multiply(error, x), axis=0);",
        "2*np.dot(X.T, np.subtract(y_pred, y))/n_samples",
        "2*Mean((β0 + β1*x - y)*x)",
        "2/np.size(x)*Σ_j (w1*x_j + w0 - y_j)x_j",
        "2*mean((y' - y)*x)",
        "2/n*sum((w*xi + b - yi)*xi for xi, yi in zip(x, y))",
    ],
)
def test_dw_notations(dw):
    assert Formulas(dw, RIGHT[1])(W, B, Z, YS) == pytest.approx(GRADIENT)


@pytest.mark.parametrize(
    "db",
    [
        "(2/m)*sum(prediction-y)",
        "2/N*(w*sum(x)+sum(b)-sum(y))",
        "2/m*(w*sum(x) + m*b - sum(y))",
        "2/N*(m*sum(x) + N*b - sum(y))",
        "2/N (wΣx + Σb − Σy)",
        "dL/db = 2(w x\u0304 + b − ȳ)",
        "-2*e.sum()/len(e)",
        "-2*mean(e/|e|*|e|)",
    ],
)
def test_db_notations(db):
    assert Formulas(RIGHT[0], db)(W, B, Z, YS) == pytest.approx(GRADIENT)


#: The aliases of each quantity, separated by commas, and its sum over the points.
ALIAS_SUMS = {
    "x, z, xs, zs, X, Z, x_i, x_{i}, x[i], x(i), x^{(i)}, x_j, xi, xᵀ, x^T, x.T": 7,
    "y, ys, Y, y_true": 16,
    "w, W, slope, weight, m, θ1, θ_1, \\theta_{1}, beta1, w_1": 4.5,
    "b, B, c, bias, intercept, θ0, β_0, \\beta_{0}, theta0, w_0": -6.75,
    "N, n, n_samples, num_samples, n_points, len(y), size(y), y.size, y.shape[0]": 9,
    "prediction, predictions, pred, preds, predicted, ŷ, Ŷ, y_hat, yhat, Y_hat, y_pred": 3.75,
    "Y_pred, ypred, y_predicted, y′, \\hat y, h_θ(x), f_{w,b}(X), f_wb(x), h_\\theta(x)": 3.75,
    "error, errors, err, \\text{error}, \\mathrm{err}": -12.25,
    "e, residual, residuals, abs(error), absolute(e), math.fabs(e), numpy.abs(e), ∣error∣": 12.25,
    "sign(error), sgn(error), \\operatorname{sign}(error)": -3,
    "\\bar{x}, x_bar, zbar, x\u0305, average(x), MEAN(x)": 7,
}


@pytest.mark.parametrize(("aliases", "expected"), ALIAS_SUMS.items(), ids=lambda v: str(v)[:5])
def test_aliases(aliases, expected):
    for alias in aliases.split(", "):
        assert evaluate_formula(f"sum({alias})") == pytest.approx(expected), alias


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["6 − 2", "6 – 2", "6 — 2", "subtract(6, 2)", "add(1, 3)", "+4", "--4", "$4$"], 4),
        (["2×3", "2·3", "2⋅3", "2∙3", "2•3", "2∗3", "2.*3", r"2\cdot 3", r"2\times 3"], 6),
        (["2(3)", "2[3]", "2{3}", "2|-3|", "2√9", r"2\,(3)", "dot(2, 3)", "multiply(2, 3)"], 6),
        (["1÷2", "1∕2", "1⁄2", "½", ".5", "5E-1", "divide(1, 2)", r"\dfrac{1}{2}", "2⁻¹"], 0.5),
        (["3²", "3^2", "3**2", "(3).^2", "power(3, 2)", "square(3)", r"\sqrt{81}", "sqrt(81)"], 9),
        (["2^3^2", "2**3**2", "2⁹"], 512),
        (["-2^2", "-√4*2", "1-2-3", "-16/2/2"], -4),
        (["x@y", "dot(x, y)", "matmul(x, y)", "inner(x, y)", "sum(x@y)", "Σxy", "Σ x*y"], 47),
        (["Σx + 1", r"\sum\limits_{i=0}^n x + 1", "sum_i x + 1", "Σ(i=1..n) x + 1"], 8),
        (["sum(x for i in range(len(x)))", "Σ_i^(N) x", "mean|-3x|", "|(2|-3|) + 1|"], 7),
        (["sum(x*sum(x))", "sum(x)^2", "sum(dot(7, x))"], 49),
        (["sum(mean(x))", "∇w = 7", "dw = grad = 7", "slope = 7"], 7),
    ],
)
def test_operator_notations_and_precedence(texts, expected):
    assert [evaluate_formula(text) for text in texts] == pytest.approx([expected] * len(texts))


TEMPLATES = ["{}+{}", "{}-{}", "{}*{}", "{}/{}", "-{}*{}", "({})*-{}", "({}-{})**2.0", "{}**2.0/{}"]
EXPRESSIONS = st.recursive(
    st.sampled_from(["w", "b", "2.0", "0.5", "3e0"]),
    lambda operands: st.builds(str.format, st.sampled_from(TEMPLATES), operands, operands),
    max_leaves=8,
)


@given(EXPRESSIONS)
def test_arithmetic_matches_python(text):
    try:
        with np.errstate(all="raise"):
            expected = eval(text, {"w": np.float64(W), "b": np.float64(B)})  # noqa: S307
    except ArithmeticError:
        expected = np.nan
    assume(np.isfinite(expected))
    assert evaluate_formula(text) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "2/m Σ(ŷ-y)x",
            r"\frac{2}{N} \cdot \sum\left(\left(\text{prediction} - y\right) \cdot x\right)",
        ),
        ("-(m x - y).mean()", r"-\operatorname{mean}\left(w \cdot x - y\right)"),
        ("b - (w - b)^2 - (w + b)", r"b - \left(w - b\right)^{2} - \left(w + b\right)"),
        ("(-w)^2 * -|b|", r"\left(-w\right)^{2} \cdot \left(-\left|b\right|\right)"),
        ("-w * b + -(w + b)", r"-w \cdot b + \left(-\left(w + b\right)\right)"),
        (
            "(w + b) * sqrt(sign(w))",
            r"\left(w + b\right) \cdot \sqrt{\operatorname{sign}\left(w\right)}",
        ),
        ("(w*b)^2 + (w/b)^N", r"\left(w \cdot b\right)^{2} + \left(\frac{w}{b}\right)^{N}"),
        ("(w^2)^3 - sum(x)^2", r"\left(w^{2}\right)^{3} - \left(\sum\left(x\right)\right)^{2}"),
    ],
)
def test_formula_is_typeset_as_parsed(text, expected):
    assert tex(Formulas(text, "0").trees["dw"]) == expected


@pytest.mark.parametrize(
    ("text", "meaning"),
    [("1/m", "N"), ("m^-1", "N"), ("m*w", "N"), ("m/2", "w"), ("2^m", "w"), ("Σ 1/(m*x)", "w")],
)
def test_m_is_the_point_count_or_the_weight(text, meaning):
    assert Formulas("w", text).m == {"db": meaning}


@pytest.mark.parametrize(
    ("dw", "message"),
    [
        ("1/2m*sum(e)", words.TWO_READINGS.format(below=2, name="m")),
        ("1/ 0.5N", words.TWO_READINGS.format(below=0.5, name="N")),
        ("dL/db = mean(e)", words.OTHER_BOX.format(name="b")),
        (r"\frac{\partial L}{\partial b} = 1", words.OTHER_BOX.format(name="b")),
        ("mean(q)", words.NO_NAME.format(name="q", known=NAMES)),
        ("mean(e*size)", words.NO_NAME.format(name="size", known=NAMES)),
        ("mean(wxyz)", words.NO_NAME.format(name="wxyz", known=NAMES)),
        ("lambda: 1", words.NO_NAME.format(name="lambda", known=NAMES)),
        ("avg(e)", words.NO_FUNCTION.format(name="avg", known=FUNCTIONS)),
        ("__import__('os')", words.NO_FUNCTION.format(name="__import__", known=FUNCTIONS)),
        ("mean", words.NEEDS_BRACKETS.format(name="mean")),
        ("mean()", words.TAKES_ONE.format(name="mean")),
        ("mean(e, x)", words.TAKES_ONE.format(name="mean")),
        ("dot(e)", words.TAKES_TWO.format(name="dot")),
        ("add(1, 2, 3)", words.TAKES_TWO.format(name="add")),
        ("x[0]", words.BAD_INDEX.format(name="x")),
        ("-2*e*x", words.PER_POINT),
        *((name, words.PER_POINT) for name in ("x", "y", "prediction", "error", "e")),
        ("", words.EMPTY),
        *((text, words.UNPAIRED) for text in ("mean(e", "mean[e)", "mean(e))")),
        *((text, words.COMMA) for text in ("0,5*mean(e)", "(1, 2)")),
        *((text, words.UNREADABLE) for text in ("mean(e) 2", "mean(e)*", "2*/3", "()")),
        *((text, words.UNSUPPORTED) for text in ("\0", "x.fill(0)", "x.sum", "'a'*9", "(w:=1)")),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_syntax_error_message(dw, message):
    with pytest.raises(FormulaError) as raised:
        Formulas(dw, RIGHT[1])
    assert str(raised.value) == words.IN_FORMULA.format(name="dw", problem=message)


@pytest.mark.parametrize(
    ("at_limit", "over_limit", "message"),
    [
        ("0+" * 99 + "01", "0+" * 100 + "1", words.TOO_LONG.format(most=200)),
        ("(" * 24 + "1" + ")" * 24, "(" * 25 + "1" + ")" * 25, words.TOO_DEEP),
    ],
    ids=["length", "depth"],
)
def test_size_limits(at_limit, over_limit, message):
    assert evaluate_formula(at_limit) == 1
    with pytest.raises(FormulaError) as raised:
        Formulas("0", over_limit)
    assert str(raised.value) == words.IN_FORMULA.format(name="db", problem=message)


@pytest.mark.parametrize(
    ("dw", "db", "name"), [("9**9**9", "0", "dw"), ("0", "1/(N-N)", "db"), ("sqrt(b)", "0", "dw")]
)
def test_non_finite_result_is_rejected(dw, db, name):
    with pytest.raises(FormulaError) as raised:
        Formulas(dw, db).require_finite(W, B, Z, YS)
    assert str(raised.value) == words.NOT_FINITE.format(name=name)


FRAGMENTS = [*"exywbmN()+-*/^,.[]{}:= 19|Σ√@_i٣½²\\$", "mean(", "sum(", "dot(", "1e999", r"\frac"]


@settings(max_examples=5 * settings().max_examples)
@given(st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=8).map("".join))
@example("$1$")
@example("٣")
def test_arbitrary_text_is_typeset_or_raises_formula_error(text):
    try:
        formulas = Formulas(text, "1")
        formulas.require_finite(1, 1, Z, YS)
    except FormulaError:
        return
    assert "$" not in tex(formulas.trees["dw"])
