MAX_LENGTH = 1000
MAX_DICE_IN_TERM = 1000
MAX_REPEATS = 100
MAX_DICE = 20_000
MAX_FACES = 1_000_000
MAX_DIGITS = 15
MAX_SEPARATE_ROLLS = 10
MAX_NESTING = 30  # of conditions, tables and computed dice; plain parentheses have no limit
