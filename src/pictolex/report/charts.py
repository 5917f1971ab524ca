"""The report's charts, as SVG to put in the page."""

import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import wraps
from typing import Any

from markupsafe import Markup
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import MaxNLocator

ACCENT, MUTED, QUIET = "#0f6b66", "#a9bcc6", "#666d74"
PALETTE = [ACCENT, "#c2800f", "#4a72b0", "#b4432f", "#8a63a8", "#7d9a3c", "#8b8172", "#d178a0"]
STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "pictolex",
    "font.size": 10,
    "text.parse_math": False,
    "axes.prop_cycle": cycler(color=PALETTE),
    "axes.edgecolor": "#d3cdbf",
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "#eeeae0",
    "legend.frameon": False,
    "legend.fontsize": 9,
    **dict.fromkeys(("axes.labelcolor", "xtick.color", "ytick.color"), QUIET),
    **dict.fromkeys(("xtick.major.size", "ytick.major.size"), 0),
}
BREAKDOWNS = {"by_part_of_speech": "By part of speech", "by_frequency": "By times seen"}
Summary = Mapping[str, Any]


def _chart(draw: Callable[..., None]) -> Callable[..., Markup]:
    """Turn a function that draws on its first argument into one that returns the picture."""

    @wraps(draw)
    def render(*arguments: Any) -> Markup:
        with rc_context(STYLE):
            figure = Figure((5.2, 2.9), layout="constrained")
            draw(figure.add_subplot(), *arguments)
            unsigned = dict.fromkeys(("Date", "Creator", "Format", "Type"))
            figure.savefig(svg := io.StringIO(), format="svg", transparent=True, metadata=unsigned)
        return Markup(svg.getvalue()[svg.getvalue().index("<svg") :])

    return render


def score_charts(methods: Mapping[str, Summary], default: str) -> Iterator[tuple[str, Markup]]:
    """Titles and charts for the methods' results on one gold dictionary."""
    whole = {method: result["whole_vocabulary"] for method, result in methods.items()}
    yield "First translation right", methods_chart(whole, default)
    ordered = {default: methods[default], **dict(reversed(list(methods.items())))}
    curves = {m: r["by_confidence"]["curve"] for m, r in ordered.items() if "by_confidence" in r}
    if curves:
        yield "Precision against coverage", confidence_chart(curves)
    # Bars stand side by side only for methods that were tested on the same words.
    alike = {m: r for m, r in ordered.items() if r["signature"] == ordered[default]["signature"]}
    for key, title in BREAKDOWNS.items():
        if alike[default][key]:
            yield title, breakdown_chart({method: result[key] for method, result in alike.items()})


@_chart
def methods_chart(axes: Axes, methods: Mapping[str, Summary], default: str | None) -> None:
    values = [summary["p@1"] for summary in methods.values()]
    colours = [ACCENT if method == default else MUTED for method in methods]
    axes.barh(list(methods), values, 0.62, color=colours)
    for row, (value, summary) in enumerate(zip(values, methods.values(), strict=True)):
        low, high = summary["intervals"]["p@1"]
        axes.plot((low, high), (row, row), color="#1f2429", linewidth=1)
        axes.annotate(f"{value:.1f}", (high, row), (4, 0), textcoords="offset points", va="center")
    axes.set(xlim=(0, 110), xticks=range(0, 101, 20), xlabel="P@1 (%), with its 95% interval")
    axes.set_ylim(max(len(methods), 4) - 0.5, -0.5)
    axes.grid(axis="x")


@_chart
def confidence_chart(axes: Axes, curves: Mapping[str, Sequence[Summary]]) -> None:
    for method, curve in curves.items():
        coverage = [point["coverage"] for point in curve]
        (line,) = axes.plot(coverage, [point["p@1"] for point in curve], label=method, linewidth=2)
        if len(axes.lines) == 1:
            claimed = [100 * point["mean_confidence"] for point in curve]
            axes.plot(coverage, claimed, ":", color=line.get_color(), label="its mean confidence")
    axes.set(xlim=(0, 100), ylim=(0, 103), ylabel="P@1 (%)")
    axes.set_xlabel("Words kept, most confident first (%)")
    axes.grid()
    axes.legend(loc="lower left")


@_chart
def breakdown_chart(axes: Axes, methods: Mapping[str, Mapping[str, Summary]]) -> None:
    groups = next(iter(methods.values()))
    width = 0.8 / len(methods)
    for number, (method, summaries) in enumerate(methods.items()):
        places = [group + (number - (len(methods) - 1) / 2) * width for group in range(len(groups))]
        axes.bar(places, [summaries[name]["p@1"] for name in groups], 0.92 * width, label=method)
    labels = [f"{name}\n({summary['words']:,})" for name, summary in groups.items()]
    axes.set_xticks(range(len(groups)), labels)
    axes.set(ylim=(0, 100), ylabel="P@1 (%)")
    axes.grid(axis="y")
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=4, handlelength=1, columnspacing=1)


@_chart
def training_chart(axes: Axes, curve: Mapping[str, Any]) -> None:
    epochs = curve["epochs"]
    numbers = [epoch["epoch"] for epoch in epochs]
    axes.plot(numbers, [e["training_loss"] for e in epochs], "--", color=QUIET, label="training")
    for language in epochs[0]["languages"]:
        losses = [epoch["languages"][language] for epoch in epochs]
        axes.plot(numbers, losses, ".-", label=f"validation, {language}")
    axes.axvline(curve["chosen_epoch"], color=MUTED, linewidth=1, label="epoch kept")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    axes.set(xlabel="Epoch", ylabel="Loss (nats a token)")
    axes.grid(axis="y")
    axes.legend(ncols=2)
