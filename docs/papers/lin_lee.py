"""The section on Lin and Lee (2001)."""

from collections.abc import Iterable, Iterator
from statistics import fmean, stdev

from papers.lin_lee_claims import PRINTED, SYMBOLS, claims, with_user_initiative
from papers.lin_lee_evidence import CLOSE, value
from papers.verdicts import Row, Section, table, verdict

SEEDS = 10

SECTION = """\
## Lin and Lee (2001)

The bundled `lin-lee-*` studies rerun its experiments, with five slots and 100,000 calls a point:

```sh
dialogsim run lin-lee-16
```

`lin-lee-04` and `lin-lee-09` exit with 1, because their goals fail on part of the grid.

We had the paper's text but not its pictures, so the axes' ranges are ours: Rm runs from 0.05 to 0.5
unless a row says otherwise. A claim that fails on part of that range may hold on the paper's. Also
ours are the chance of volunteering in Figure 12 (0.5), and the front end of Figure 9, which is
invented and so only shows the method. The paper leaves details of its rules open; ours are under
[the slot frame](managers.md#the-slot-frame).

| In the paper | Meaning |
|---|---|
| Rl, Rm, Rny | The channel's `lost`, `misunderstood` and `no_as_yes` |
| AQ, PQ, 1Q | The manager asks for all the unknown slots, a random part, or one |
| AR, PR, 1R | The caller gives all the slots asked for, a random part, or one |
| SI, UI | System or user `initiative` |
| AC, 1C to 4C | The manager confirms all the known slots, or at most so many |
| VSC, VISC, VYD, VSLC | The four ways to [`verify`](managers.md#the-slot-frame) |
| c, p, q, r, s, p', s', P[(v,e)] | The [slot transitions](studies.md#slot-transitions) |

### Claims

An ordering holds if the 95% intervals are apart, in that order, at every point. It fails if they
are apart the other way at any point, and is otherwise unsettled. "Close" is within {close:.0%}, and
"much less" is at most half. Values for a whole curve are those at Rm 0.3.

{claims}

### Figure 10 with user initiative

The paper states system initiative for Figure 10, and the verdicts above use it. This is
`lin-lee-10` with `manager.initiative: user`, where a misheard value can also fill a slot that was
not asked for. We tried it after seeing those verdicts, so it is not in the counts.

{user_initiative}

### Numbers

Ours is the mean of the runs with seeds 1 to {seeds}. Their spread gives the sampling error of one
run of 100,000 calls, such as the paper's. The tolerance is three standard errors of the difference,
plus half of the paper's last digit. It is itself an estimate, so a narrow miss may be chance.

{numbers}
"""


def numbers() -> Iterator[Row]:
    for figure, study, variant, printed in PRINTED:
        for name, paper in printed.items():
            runs = [value(study, variant, name, seed) for seed in range(1, SEEDS + 1)]
            rounding = 0.5 / 10 ** len(paper.partition(".")[2])
            ours, tolerance = fmean(runs), 3 * stdev(runs) * (1 + 1 / SEEDS) ** 0.5 + rounding
            holds = verdict(abs(ours - float(paper)) <= tolerance)
            what = f"{variant}: {SYMBOLS.get(name, name)}"
            yield figure, study, what, paper, f"{ours:.4f}", f"{tolerance:.4f}", holds


def section() -> Section:
    def named(rows: Iterable[Row]) -> list[Row]:
        return [(figure, f"`lin-lee-{study}`", *rest) for figure, study, *rest in rows]

    claimed, printed = named(claims()), named(numbers())
    text = SECTION.format(
        close=CLOSE,
        seeds=SEEDS,
        claims=table("Figure, Study, Claim, Ours, Holds", claimed),
        user_initiative=table("Claim, Ours, Holds", with_user_initiative()),
        numbers=table("Figure, Study, Number, Paper, Ours, Tolerance, Holds", printed),
    )
    return text, {"claims": claimed, "printed numbers": printed}
