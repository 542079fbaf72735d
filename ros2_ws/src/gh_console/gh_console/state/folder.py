"""What the recorder's folder holds of the scene in use. It is read on a lane of its own."""

from pathlib import Path

from gh_console.state.background_calls import Answer, Submit
from gh_console.state.policies.versions import Version, list_versions
from gh_core import seeds
from gh_core.tasks import Task
from gh_data.catalogue import kept_episodes, unused_seed
from gh_data.episode import Episode

SCENES = "scenes"


class Folder:
    def __init__(self, submit: Submit) -> None:
        self._submit = submit
        self.path: Path | None = None
        """None until the recorder has been heard."""
        self.episodes: dict[str, Episode] = {}
        self.versions: list[Version] = []
        self.scenes: list[Path] = []
        self.revision = 0
        """It counts the changes to `episodes`."""
        self._read: object = None

    def follow(self, path: Path, task: Task, news: object = None) -> None:
        """It is read again when something has been added or taken away, or `news` has changed."""
        self.path, state = path, (path, task, news, _changed(path), _changed(path / SCENES))
        if state == self._read:
            return
        self._read, found = state, []

        def read() -> str:
            found.append((kept_episodes(path, task), list_versions(path, task), sorted(path.glob(f"{SCENES}/*.yaml"))))
            return ""

        def show(_: Answer) -> None:
            for episodes, self.versions, self.scenes in found:
                self.revision += episodes != self.episodes
                self.episodes = episodes

        self._submit(read, show)

    def next_seed(self, among: range) -> int:
        return unused_seed(self.episodes, among)

    def next_validation_seed(self) -> int:
        """Layouts that have been scored may since have been shown, so each version is scored on new ones."""
        scored = (one.seed + 1 for version in self.versions for one in version.score.rollouts)
        return max((self.next_seed(seeds.VALIDATION), *(seed for seed in scored if seed in seeds.VALIDATION)))


def _changed(folder: Path) -> int:
    try:
        return folder.stat().st_mtime_ns
    except OSError:
        return 0
