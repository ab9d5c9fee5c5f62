"""The lesson: the maths of Descent Lab, in NumPy, to be read in one sitting.

Symbols, the same in every module:

    x, y     one point's input and its observed output; xs and ys hold every point's
    z        the input as the model sees it: x standardised, or x itself
    w, b     the line's two parameters; its prediction is w·z + b
    error    prediction − y
    loss     the mean of error², unless a function says otherwise
    dw, db   the loss's slope along w and along b; together, the gradient
    lr       the learning rate: a step moves each parameter by −lr times its slope
    batch    the points that one step reads; an epoch is enough batches to read them all once
    h        the nudge used to measure a slope

Read `scaling`, `models`, `losses`, `optimisers`, `schedules`, `descent`, `bowl`, `practice`,
`chain` and `gradient_check`, in that order; and then, beyond the line, `curves` and
`parameter_check`. `descent` borrows a shortcut from `bowl`, which you can take on trust until you
get there. `validate` and `rounding` only guard the rest: skip them.
"""

from core.bowl import closed_form
from core.descent import descend
from core.gradient_check import check_gradient
from core.losses import gradients, mse
from core.scaling import standardize

__all__ = ["check_gradient", "closed_form", "descend", "gradients", "mse", "standardize"]
