"""A preview as JSON, and as text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gh_core.robot import Robot
from gh_core.tasks import Task
from gh_lab.evaluation.tables import markdown_table
from gh_lab.preview.findings import Finding, find, times_seen
from gh_lab.preview.reach import HEIGHT, Reach
from gh_lab.preview.survey import Sample, survey


@dataclass(frozen=True)
class Preview:
    task: Task
    robot: Robot
    samples: Sequence[Sample]
    reach: NDArray[np.bool_]
    findings: Sequence[Finding]

    def as_json(self) -> dict[str, Any]:
        return {
            "task": self.task.name,
            "robot": self.robot.name,
            "layouts": len(self.samples),
            "objects": [
                {"name": name, "size_m": item.size, "mass_kg": item.mass, "seen": times_seen(name, self.samples)}
                for name, item in self.task.objects.items()
            ],
            "goals": list(map(self.task.sentence, self.task.goals)),
            "reach": float(self.reach.mean()),
            "problems": [text for text, fatal in self.findings if fatal],
            "notes": [text for text, fatal in self.findings if not fatal],
        }

    @property
    def title(self) -> str:
        return f"{self.task.name} on {self.robot.name}" + f": {self.task.instruction}" * bool(self.task.instruction)

    def paragraphs(self) -> list[str]:
        found, robot = self.as_json(), self.robot
        goals = [f"{number}. {sentence}" for number, sentence in enumerate(found["goals"], start=1)]
        tilt = f"tilts by up to {np.degrees(robot.limits.tilt):.0f}°" if robot.limits.tilt else "points straight down"
        arm = (
            f"{robot.name} reaches {found['reach']:.0%} of the table, {100 * HEIGHT:g} cm above it. Its tool {tilt}, "
            f"and its fingers open to {1000 * robot.gripper.max_opening:g} mm."
        )
        lists = (("Cannot work:", found["problems"]), ("Take care:", found["notes"]))
        return [
            "\n".join(("Goals:", *goals)) if goals else "No goals: the demonstrations will supply them.",
            arm,
            *("\n".join((heading, *(f"- {text}" for text in texts))) for heading, texts in lists if texts),
            *["No problems found."] * (not found["problems"]),
        ]

    def __str__(self) -> str:
        rows = [
            (
                name,
                " x ".join(f"{1000 * side:.0f}" for side in item.size),
                f"{item.joint.kind} joint" if item.joint else f"{item.mass:g} kg" if item.mass else "fixed",
                f"{times_seen(name, self.samples)} of {len(self.samples)} layouts",
            )
            for name, item in self.task.objects.items()
        ]
        table = markdown_table(("Object", "Size, mm", "Mass", "Seen from home"), rows)
        return "\n\n".join((self.title, table, *self.paragraphs()))


def preview(task: Task, robot: Robot, *, pictures: bool = False) -> Preview:
    task.refuse_other_world("a preview")
    samples = survey(task, robot, pictures=pictures)
    return Preview(task, robot, samples, Reach(robot).map(), find(task, robot, samples))
