"""The numbers that bring the network's inputs near -1 to 1. Changing one means learning the weights again."""

# An input is divided by the number that is named for it.
CARD = 10  # a card's value, or the points that it would save
MEAN_GAIN = 4  # the points that a draw saves on average
SUM = 20  # the points of a column or a grid
TOTAL = 40  # the gap between two totals, or between a total and the target score
COPIES = 2  # cards of one value in a grid
FACE_DOWN = 5  # face-down cards in a grid
CLEARED = 6  # slots of a grid that hold no card
RIVALS = 2  # those who are near to closing
SEATS = 4  # the rivals who play before a given one
LAPS = 15
LATE_LAPS = 4  # the laps played of the last LATE_LAP_COUNT free ones
ROUNDS = 5

# A chance is multiplied instead, since the chances that matter are near one in five.
CHANCE = 5

# This offset and this limit apply after the division.
TYPICAL_GRID_SUM = 1.5
MAX_TOTAL_GAP = 2.5

# These counts apply before the division.
LATE_LAP_COUNT = 8
MAX_ROUNDS_PLAYED = 10
