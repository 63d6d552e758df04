"""What a chapter calls: start up, and hand numbers, tables and figures to its prose."""

import html
import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython import get_ipython
from IPython.display import HTML, Markdown, display
from matplotlib.figure import Figure
from myst_nb import glue

from detectlab.book.parameters import check_history
from detectlab.style import use_style
from detectlab.verdicts import Verdict


def start() -> None:
    """Call it in the cell after the parameters: it checks them and sets the style."""
    if shell := get_ipython():
        check_history(shell.user_ns["In"])
    use_style()


def note(text: str) -> None:
    """A box that says where this page's data came from."""
    display(HTML(f'<p class="data-note">{html.escape(text)}</p>'))


def trials_note(trials: pd.DataFrame, profile: str, store: str) -> str:
    names = " and ".join(trials["dataset"].unique())
    if profile == "published" and not store:
        return f"This page is computed from {len(trials):,} published trials on {names}."
    return (
        f"This page is computed from {len(trials):,} of your own trials on {names}. "
        "Its sentences were written for the published trials, and may not fit your numbers."
    )


def quote(**values: object) -> None:
    """Makes each value available to the prose as {glue:text}`name`."""
    for name, value in values.items():
        value = value.item() if isinstance(value, np.generic) else value
        glue(name, value if isinstance(value, int | float) else str(value), display=False)


def figure(name: str, drawn: Figure) -> None:
    """Shows the figure in a notebook; in the book, {glue:figure} places it with its caption."""
    glue(name, drawn)
    plt.close(drawn)


def table(name: str, rows: pd.DataFrame) -> None:
    """Like `figure`, for {glue:md}. Named index levels become columns."""
    glue(name, Markdown(as_markdown(rows)))


def as_markdown(rows: pd.DataFrame) -> str:
    """Every cell stays text, whatever it holds. Columns of numbers are set flush right."""
    if rows.empty:
        rows = pd.DataFrame({"Trials": ["This profile has none for this table."]})
    grouped = rows.index.nlevels > 1
    rows = rows.reset_index(drop=not any(rows.index.names))
    if grouped:  # name each group once
        rows.iloc[:, 0] = rows.iloc[:, 0].mask(rows.iloc[:, 0].duplicated(), "")
    cells = [[_cell(value) for value in row] for row in rows.itertuples(index=False)]
    numeric = [
        all(re.match(r"[\d+−-]|$", c) for c in column) for column in zip(*cells, strict=True)
    ]
    rule = ["--:" if right else ":--" for right in numeric]
    lines = [[_cell(header) for header in rows.columns], rule, *cells]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(value: object) -> str:
    if pd.isna(value):
        return ""
    text = f"{value:,}" if isinstance(value, int) else " ".join(str(value).split())
    if text in tuple(Verdict):
        return f'<span class="verdict {text.replace(" ", "-")}">{text}</span>'
    return re.sub(r"([\\`*_\[\]<>|$&{}~])", r"\\\1", re.sub(r"(?<![\w.])-(?=\d)", "−", text))
