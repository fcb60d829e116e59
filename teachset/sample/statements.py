GUIDELINES = """\
Rewrite the problem as briefly as you can, so that it can **still be solved from your text alone**.

- Drop the story and the characters.
- Keep every number, variable and limit, and say what to print.
- Plain words are fine: “Given *n* integers, print the largest.”
"""

STATEMENTS = [
    """\
The lighthouse keeper of Gull Rock has had a quiet winter, and has taken to counting ships. \
Every evening for n days she has written in her log how many passed the rock. Now the harbour \
office wants to know how busy the strait can get, and has asked for her busiest week. The \
keeper does not trust calendars, so to her a week is any k days in a row.

The first line holds n and k (1 ≤ k ≤ n ≤ 200000). The second holds n numbers of ships, each \
from 0 to 1000. Print the largest number of ships that passed in any such week.""",
    """\
A baker has won the contract for the spring fair and is in a panic, for the mayor insists that \
every box of buns be full and that all boxes be the same size. The oven has already produced a \
cinnamon buns and b cardamom buns. The two kinds must never share a box, as the mayor can \
taste the difference, and no bun may be left over. Boxes are expensive, so the baker wants as \
few as possible.

You are given a and b (1 ≤ a, b ≤ 10^9). Print the smallest number of boxes that will do.""",
    """\
The night train to the coast is made up in a great hurry, and its n carriages, numbered from 1 \
to n, are coupled in whatever order they left the shed. The guard cannot bear this. At each \
station there is just enough time for the old shunting crane to lift two neighbouring \
carriages and swap them. The passengers sleep through it all.

Given n (1 ≤ n ≤ 100000) and the order of the carriages, print the least number of stations \
after which the train can stand in rising order.""",
    """\
In the library of a mountain monastery, a novice has been told to copy a scroll that consists \
only of the brackets ( and ). It is said that the scroll was once perfectly balanced, but mice \
have been at it for three hundred years. The abbot, who dislikes waste, will allow the novice \
to add brackets anywhere, but not to strike any out.

The input is the scroll, a string s of at most 10^6 characters. Print the smallest number of \
brackets that must be added so that every bracket has a partner and the pairs nest properly.""",
    """\
A robot vacuum cleaner has woken up in the top left corner of a warehouse of h rows and w \
columns, with its battery nearly flat. Its charger is in the bottom right corner. After an \
unfortunate meeting with a forklift it can move only down or to the right, one cell at a time. \
Cells marked # hold crates and cannot be entered; cells marked . are free. While it waits for \
the courage to set off, it wonders how many choices it has.

Given h and w (1 ≤ h, w ≤ 1000) and the map, print the number of different routes to the \
charger, modulo 1000000007.""",
]
