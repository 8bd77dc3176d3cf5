"""Print the named columns of `--emit=stats`, a row per line, or with no names every cell as `name: value`."""

import csv
import sys

names = sys.argv[1:]
for row in csv.DictReader((line for line in sys.stdin if not line.startswith(";")), delimiter="\t"):
    if row["file"] == "file":
        continue
    if names:
        print(*(row[name] for name in names))
    else:
        print(*(f"{name}: {value}" for name, value in row.items()), sep="\n")
