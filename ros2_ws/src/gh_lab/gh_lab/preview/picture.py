"""A preview as one picture: layouts, the wrist camera's view of each, the reach, and the words."""

import io
import textwrap
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from PIL import Image

from gh_core.errors import GhostHandsError
from gh_core.files.atomic import write_error, write_file
from gh_lab.preview.moves import moves
from gh_lab.preview.reach import GRID
from gh_lab.preview.summary import Preview
from gh_lab.preview.survey import PICTURED

SIGNATURE = {"Software": "ghosthands show"}
COLUMNS, LINES = 105, 24
"""Of text that there is room for."""


def check_target(path: Path) -> None:
    """Only an earlier preview is ever replaced."""
    if path.suffix.lower() != ".png":
        raise GhostHandsError(f"{path}: the picture is a PNG, so end its name with .png.")
    try:
        with Image.open(path) as old:
            ours = SIGNATURE.items() <= old.info.items()
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError:
        ours = False
    if not ours:
        raise GhostHandsError(f"{path}: already exists, and is not a preview. Choose a new name.")


def save_picture(preview: Preview, path: Path) -> None:
    figure = Figure((13, 9.5), layout="constrained")
    figure.suptitle(textwrap.shorten(preview.title, 130), parse_math=False)
    grid = figure.add_gridspec(3, PICTURED, height_ratios=(1, 1, 1.6))
    for seed, sample in enumerate(preview.samples[:PICTURED]):
        # Turned so that the gripper's forward is up, as in the console.
        wrist = None if sample.wrist is None else sample.wrist.transpose(1, 0, 2)[::-1]
        for row, (image, title) in enumerate(((sample.overview, f"Layout {seed}"), (wrist, "Wrist camera, at home"))):
            axes = figure.add_subplot(grid[row, seed], title=title, xticks=[], yticks=[])
            if image is not None:
                axes.imshow(image)
    bottom = grid[2, :].subgridspec(1, 2, width_ratios=(2, 3))
    _draw_reach(figure.add_subplot(bottom[0]), preview)
    _draw_words(figure.add_subplot(bottom[1]), preview)
    figure.savefig(content := io.BytesIO(), format="png", dpi=100, metadata=SIGNATURE)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_file(path, content.getvalue())
    except OSError as error:
        raise write_error(path, error) from error


def _draw_reach(axes: Axes, preview: Preview) -> None:
    """From above, with x up the page and y to the left."""
    axes.pcolormesh(GRID, GRID, preview.reach, cmap=ListedColormap(["#f3b6b6", "#eeeeea"]), vmin=0, vmax=1)
    ends = [move for sample in preview.samples for move in moves(preview.task, sample.layout)]
    for name, item in preview.task.objects.items():
        x, y, _ = zip(*(sample.layout[name].translation for sample in preview.samples), strict=True)
        axes.scatter(y, x, color=item.colour, edgecolors="black", linewidths=0.4, label=name)
    for move in ends:
        x, y, _ = move.end.translation
        axes.scatter(y, x, color=preview.task.objects[move.goal.move].colour, marker="x", linewidths=1)
    title = f"{len(preview.samples)} layouts: starts ●, goals ✕, out of reach shaded"
    axes.set(title=title, xlabel="y, m", ylabel="x, m", aspect="equal")
    axes.invert_xaxis()
    handles, names = axes.get_legend_handles_labels()
    legend = axes.legend(handles[:12], names[:12], loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=9)
    for text in legend.get_texts():
        text.set_parse_math(False)


def _draw_words(axes: Axes, preview: Preview) -> None:
    paragraphs = "\n\n".join(preview.paragraphs()).splitlines()
    lines = [line for text in paragraphs for line in textwrap.wrap(text, COLUMNS, subsequent_indent="  ") or [""]]
    shown = "\n".join(lines if len(lines) <= LINES else [*lines[: LINES - 1], "…"])
    axes.text(0, 1, shown, va="top", fontsize=9.5, parse_math=False, in_layout=False)
    axes.set_axis_off()
