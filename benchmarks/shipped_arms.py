"""`learn` on the SO-101 and the UR5e, from ten demonstrations that carry no goals, beside the script."""

import argparse
from pathlib import Path

import yaml
from _commands import OUT, kept
from hidden_goals import QUICKLY, Case, demonstrations, learn, score
from pixels import blanked

from gh_core.robot import load_robot
from gh_lab.evaluation.tables import markdown_table

CELL = Path(__file__).resolve().parents[1] / "docs/examples/ur5e_cell.urdf.xacro"
CASES = {
    "so101-place": ("so101", "place", "keyframes"),
    "so101-set_table": ("so101", "set_table", "keyframes"),
    "so101-colour": ("so101", "place", "pixels"),
    "ur5e-place": ("ur5e", "place", "keyframes"),
}


def published_ur5e(folder: Path) -> str:
    """It needs ur_description and robotiq_description."""
    path = folder / "ur5e.yaml"
    path.write_text(yaml.safe_dump(load_robot("ur5e").model_dump(mode="json") | {"urdf": str(CELL)}))
    return str(path)


def row(name: str, folder: Path) -> list[str]:
    arm, task, model = CASES[name]
    case, stem = Case(task, robot=published_ur5e(folder) if arm == "ur5e" else arm), folder / f"{arm}-{task}"
    bags, out = demonstrations(case, 0, stem), folder / f"{name}-policy"
    own = learn(case, bags, out, "--model", model, "--robot", case.robot, *QUICKLY)
    script = kept(Path(f"{stem}-script.json"), lambda: score("script", case))
    blind = model == "pixels" and kept(Path(f"{out}-blanked.json"), lambda: blanked(out, case))
    cells = (f"{one['strict']:.0f}" if one else "" for one in (own, script, blind))
    return [arm, task, model, *cells, f"{own['seconds']:.0f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=OUT / "shipped_arms")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=list(CASES))
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    headings = "Arm", "Task", "Model", "Strict %", "script", "Blanked", "Wall time, s"
    print(markdown_table(headings, [row(name, options.out.resolve()) for name in options.cases]))


if __name__ == "__main__":
    main()
