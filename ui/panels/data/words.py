"""What the Data page's panels say."""

from lab.numbers.plural import Plural
from lab.tables import account

ON_THE_PLAYGROUND = "On the playground: {title}, {points}"

# Bringing data in.
UPLOAD = "A CSV, TXT, JSON, Excel or ODS file, or a saved experiment"
LIMITS = (
    "Up to {rows:,} rows and {megabytes} MB. "
    "It is kept for this browser tab alone, and enters a link only if you share it."
)
PASTED = "Pasted data"
EMPTY_BOX = "The box is empty. Paste two columns into it first."
SEE_BELOW = "↓ {title} is below."
READING = "Reading… {share:.0%}"
NO_ROOM = (
    "The server has no room for it now, because it is holding other visitors' large files. "
    "Try again in a few minutes, or bring fewer rows and columns."
)
LET_GO = "It was let go when you left, to free the server's memory. Bring it again to use it."
REFUSED = "{problem} Your current data is unchanged."
SAVED_EXPERIMENT = "A saved experiment on “{title}”: {points}."

# The data in use, and the built-in sets.
IN_USE = "**In use:** {title}"
IN_USE_EDITED = Plural(
    "**In use:** {title}, with {n:,} edit", "**In use:** {title}, with {n:,} edits"
)
BUILT_IN_SET = "**{title}** · {points}. {shows}"
CREDIT = "{source} Licence: {licence}."

# A table on offer.
CHART = "{y} against {x}: {points}."
CHOOSE_ONE = "{question} Choose one:"
USE_POINTS = Plural("Use {n:,} point", "Use {n:,} points")
LINES_NOT_USED = Plural("{n:,} line not used", "{n:,} lines not used")

# Correcting how it is read. A dict names each value of an option.
FOUND = "{value} (found)"
AUTOMATIC = "Automatic"
HEADER_LINE_HELP = "The line that names the columns. 0 if there is none."
LAST_LINE_HELP = "Nothing below it is used."
NOT_A_LINE = "“{typed}” is not a line number. Nothing was changed."
MISSING_HELP = (
    "Rows with this value are left out. Put spaces between several. "
    "With “none”, every other value is real."
)
SEPARATORS = {
    ",": "Comma",
    ";": "Semicolon",
    "\t": "Tab",
    "|": "Bar",
    "space": "Any space",
    "wide": "Two or more spaces",
    "tabs": "One or more tabs",
}
DECIMAL_MARKS = {".": "Point", ",": "Comma"}
DATE_ORDERS = {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"}
ENCODINGS = {
    "utf-8": "Unicode",
    "utf-16": "Unicode",
    "cp1252": "Western",
    "mac_roman": "Western, Mac",
    "cp850": "Western, DOS",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "koi8_r": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "cp932": "Japanese",
    "euc_jp": "Japanese",
    "cp949": "Korean",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
}

# The file's lines.
FILE_LINES = "The file’s lines"
HEADINGS = ("Line", "Taken as", "x", "y", "As written")
ROLES = {
    account.BLANK: "Blank",
    account.UNREAD: "Not used",
    account.ABOVE: "Above the table",
    account.HEADER: "Header",
    account.UNITS: "Units",
    account.DATA: "Data",
    account.ASKED: "In question",
    account.SKIPPED: "Skipped",
    account.BELOW: "Below the table",
}
MORE_LINES = Plural("{n:,} more line", "{n:,} more lines")
UNUSED_VIEW = "{lines:,} not used"
PAGE = "Page {page:,} of {pages:,}"
TURN_TO = {
    "first": "First page",
    "previous": "Previous page",
    "next": "Next page",
    "last": "Last page",
}

# Taking it away.
WHAT_FILES_HOLD = (
    "The script and the image hold {run}. The history holds every step. "
    "“Your own data” opens an experiment again."
)
SAVED_CURVE = "It holds {model} on “{title}”, which opens under Go deeper, on Beyond the line."
