"""In words, whom a threshold selects."""

from ..analysis.segments import Tally
from ..analysis.thresholds import Selection, Thresholds
from ..base.errors import counted
from ..base.text import amount, figure
from ..data.columns import show_number
from .labels import Words
from .segments import shown_rate
from .tables import Grid


def threshold_name(selection: Selection) -> str:
    return "No threshold" if selection.threshold is None else f"Threshold {show_number(selection.threshold)}"


def whom_it_selects(selection: Selection) -> str:
    selected, total = selection.selected, selection.total
    if not selected.rows:
        return f"selects none of {counted(total.rows, 'row')}."
    return (
        f"selects {amount(selected.rows)} of {counted(total.rows, 'row')} ({shown_rate(selection.share)}) "
        f"and {amount(selected.events)} of {counted(total.events, 'event')} ({shown_rate(selection.captured)}): "
        f"rate {shown_rate(selected.rate)}, lift {figure(selection.lift, 2)}."
    )


def cost_summary(thresholds: Thresholds, selection: Selection) -> str:
    """Nothing if the model has no costs."""
    if thresholds.cheapest is None or selection.cost is None:
        return ""
    least = thresholds.at_step(thresholds.cheapest)
    own = f"Total cost {amount(selection.cost)}"
    if least.cost is None or selection.cost <= least.cost:
        return f"{own}, the least on these rows."
    return f"{own}; the least is {amount(least.cost)}, at {threshold_name(least).lower()}."


def selection_grid(words: Words, event: int, selection: Selection) -> Grid:
    """The confusion matrix of the event against all other classes."""
    name = words.label(event)
    other = words.label(1 - event) if len(words.schema.classes) == 2 else "other"
    said: list[Tally] = [selection.selected, selection.passed_over]
    rows = [[name, *(amount(each.events) for each in said)], [other, *(amount(each.others) for each in said)]]
    return Grid("", ["truly ↓  said →", name, other], rows, numbers={1, 2})


def threshold_grid(title: str, thresholds: Thresholds) -> Grid:
    header = ["threshold", "selects", "share", "events", "captured", "rate", "lift", "false alarms", "missed"]
    if thresholds.costs is not None:
        header.append("cost")
    rows = []
    for step in thresholds.steps:
        each = thresholds.at_step(step)
        row = [
            show_number(thresholds.threshold_at(step)),
            amount(each.selected.rows),
            shown_rate(each.share),
            amount(each.selected.events),
            shown_rate(each.captured),
            shown_rate(each.selected.rate),
            figure(each.lift, 2),
            amount(each.selected.others),
            amount(each.passed_over.events),
        ]
        rows.append(row if each.cost is None else [*row, amount(each.cost)])
    return Grid(title, header, rows, numbers=range(len(header)))
