"""What is said of a number that cannot be shown, or a setting that cannot be used."""

OUT_OF_RANGE = "out of range"

NOT_A_FLAG = "{name} must be true or false."
NOT_A_PAIR = "{name} must be two numbers."
TOO_LARGE = "{name} must stay within ±{largest}."
NOT_LISTED = "{name} must be one of: {ids}."
NOT_BETWEEN = "{name} must be between {least} and {most}."
NOT_A_COUNT = "{name} must be a whole number from {least} to {most}."
