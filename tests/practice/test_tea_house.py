import re
from pathlib import Path

EVENING = Path(__file__).parents[2] / "examples/tea-house.txt"
BEFORE = {
    "# Blackthorn misses": "expect Mook 1: conditions=asleep\nexpect Mook 3: conditions=",
    "# Only the mooks": "expect Blackthorn: stance=staggered",
    "# The troll's wound": "expect Mook 2: status=out\nexpect Troll: wounds=2\nrestart",
    "# Wen spends": "expect Troll: wounds=3",
    "gm: click End": "expect Troll: status=out",
}


async def test_the_tea_house_plays_from_start_to_end(table):
    script = re.sub(r"^# Refused:.*\n", "refused ", EVENING.read_text("utf-8"), flags=re.M)
    for line, claims in BEFORE.items():
        assert script.count(line) == 1
        script = script.replace(line, f"{claims}\n{line}")
    await table.play(f"{script}\nexpect no fight\nsays Victory for party after 4 rounds")
