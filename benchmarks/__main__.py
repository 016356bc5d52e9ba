"""Time dissensus beside its peers, and rewrite docs/performance.md, which says how to set up."""

import os
import time
from importlib import import_module

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

from benchmarks.common import machine
from validation.common import DOCS, command_line, replace_part, table

AREAS = [
    *("commands", "search", "scale", "features", "studies", "figures", "logs", "exports"),
    *("reading", "formats", "positions", "clustering", "roll_calls"),
]
ON_REQUEST = ["huge"]
VERDICTS = {True: "yes", False: "**missed**", None: ""}


def missed(page: str) -> str:
    """List the missed targets in the page's tables, including those that this run left alone."""
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in page.splitlines()]
    lines = [
        f"- {work}: {ratio or ours} (target: {target})."
        for work, ours, _, ratio, target, _ in (row for row in rows if VERDICTS[False] in row)
    ]
    return "\n".join(lines) or "None."


if __name__ == "__main__":
    parser = command_line(__doc__, AREAS + ON_REQUEST)
    parser.set_defaults(areas=AREAS)
    arguments = parser.parse_args()
    page = DOCS / "performance.md"
    replace_part(page, "machine", machine())
    for area in arguments.areas:
        start = time.perf_counter()
        rows = import_module(f"benchmarks.{area}").measure(arguments.data)
        text = table([row._asdict() | {"met": VERDICTS[row.met]} for row in rows])
        print(f"{area}, in {time.perf_counter() - start:.0f} s\n{text}\n", flush=True)
        replace_part(page, area, text)
        replace_part(page, "missed", missed(page.read_text(encoding="utf-8")))
