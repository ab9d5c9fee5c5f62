"""The models beyond the line: a polynomial, a logistic curve and a network.

training   the settings, the scaled points, and the walk
best       the lowest loss, where it can be known
scores     losses and misses, in the data's own units
routes     the chain rule's links, for each parameter and point
census     the check of every parameter
changes    an edit, with the rate and method that suit it
signs      what a run shows        diagnosis  what that means, and a fix that was tried
film       what the board draws    bench      the run on show, and its undo history
"""
