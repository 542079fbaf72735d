import numpy as np
import pytest

from gh_core.errors import GhostHandsError
from gh_core.tasks import load_task, save_task
from gh_core.tasks.editing import arranged, parts_of, varied, with_added, without
from gh_core.tasks.files import BUILTIN
from gh_sim.placement.layouts import draw_layout


@pytest.mark.parametrize("name", sorted(path.stem for path in BUILTIN.glob("*.yaml")))
def test_an_arranged_scene_is_laid_out_as_it_stood_and_varies_within_its_spread(name, tmp_path):
    stood = draw_layout(task := load_task(name), 4)
    scene = arranged(task, stood)
    standing = [key for key, item in scene.objects.items() if not item.support]
    for key in standing:
        assert draw_layout(scene, 9)[key].homogeneous == pytest.approx(stood[key].homogeneous, abs=0.006)
    save_task(varied(scene, "mine", 0.05, any_yaw=False), tmp_path / "mine.yaml")
    layout = draw_layout(load_task(tmp_path / "mine.yaml"), 9)
    assert 0.001 < max(np.abs(layout[key].translation - stood[key].translation).max() for key in standing) < 0.051


def test_a_second_cabinet_gets_its_own_name_and_drawer_and_goes_with_it():
    cabinet = parts_of(load_task("drawer"), "cabinet")
    scene = arranged(task := load_task(), draw_layout(task, 0))
    for _ in range(2):
        scene = with_added(scene, draw_layout(scene, 0), "cabinet", cabinet)
    assert scene.objects["cabinet2/drawer"].joint.parent == "cabinet2"
    assert list(without(scene, draw_layout(scene, 0), "cabinet").objects) == [
        "cube",
        "pad",
        "cabinet2",
        "cabinet2/drawer",
    ]


def test_what_stood_on_a_removed_object_comes_down_and_the_last_object_stays():
    scene = load_task("unstack")
    *others, name = scene.objects
    for other in others:
        scene = without(scene, draw_layout(scene, 0), other)
    with pytest.raises(GhostHandsError, match="needs an object"):
        without(scene, draw_layout(scene, 0), name)
    item = scene.objects[name]
    assert draw_layout(scene, 0)[name].translation[2] == pytest.approx(item.height / 2)
