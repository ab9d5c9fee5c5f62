"""What surrounds a question's own text, which is in data/."""

from lab.numbers.plural import Plural

# A scene
NO_SCENE = "The lesson has no scene of that name, so this is its start."
UNNAMED = "The lesson"
SCENE = "{position} of {scenes}: {title}"
ANSWER = "**{option}.** {why} {more}"
YOU_WERE_RIGHT = ":green-background[✓ **{option}.**] {why} {more}"
YOU_SAID = ":red-background[✗ You said “{option}”.] {why}"
THE_ANSWER = ":green-background[The answer: **{option}.**] {why} {more}"

# The quiz and the exercises
YES = "**Yes.** {why}"
NOT_QUITE = "**Not quite.** {why}"
FIRST_CHOICE_COUNTS = "Your first choice counts. With a keyboard, press Space to choose."
FIRST_ANSWER_COUNTS = "Your first answer, “{option}”, is the one that you hand in."
PRACTICE_ONLY = "This is for practice: a hand-in keeps your first answers."
NOT_HANDED_IN = "Answers in projector mode stay in this tab, and are not handed in."
OPTION_REMOVED = "You answered “{option}”, which is no longer an option. Choose again."
SCORE = Plural("1 of {questions} right", "{n} of {questions} right")

# Which points a page is about; the second by whether they are standardised
PLAYGROUNDS_POINTS = "On the playground's {points}"
ONLY_ITS_POINTS = "On the playground's {points}, but by plain descent on squared error"
WITH_ITS_LOSS = "On all the playground's {points}, scored by its {loss}"
EXERCISES_POINTS = {
    True: "On this exercise's own {points} (“{title}”), with standardised inputs",
    False: "On this exercise's own {points} (“{title}”), with raw inputs",
}
SYMBOLS = "**The symbols, at the end of the playground's run**"
SMALL_NUMBERS = "Switch every page to four points that can be worked by hand. Undo goes back."
ZEROED = "Standardising subtracts the mean, so here the input z is 0."
