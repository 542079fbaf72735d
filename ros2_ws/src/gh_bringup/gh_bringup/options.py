"""Flags that several verbs share. Give the default where it is used: `task: TaskOption = "place"`."""

from typing import Annotated

import typer

from gh_bringup.graphs import ARGUMENTS

TaskOption = Annotated[str, typer.Option("--task", metavar="NAME|FILE", help=ARGUMENTS["task"].help)]
RobotOption = Annotated[str, typer.Option("--robot", metavar="NAME|FILE", help=ARGUMENTS["robot"].help)]
PortOption = Annotated[int, typer.Option("--port", metavar="N", help=ARGUMENTS["port"].help)]
BrowserOption = Annotated[bool, typer.Option("--browser/--no-browser", help=ARGUMENTS["browser"].help)]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object on stdout, and nothing else.")]
