"""Opening a page in the user's browser."""

import os
import subprocess
import sys


def open_browser(url: str) -> None:
    """Does nothing without a desktop, where `webbrowser` would start a text browser in the terminal."""
    if not any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")):
        return
    # Detached, so that Ctrl-C on the graph does not close the user's other tabs.
    quiet = subprocess.DEVNULL
    command = [sys.executable, "-m", "webbrowser", "-t", url]
    subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)
