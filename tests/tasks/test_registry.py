import pytest

from lingblame.errors import LingblameError
from lingblame.tasks.registry import TASKS, task_module


@pytest.mark.parametrize("name", TASKS)
def test_each_task_has_both_functions(name):
    module = task_module(name)
    assert callable(module.read_gold)
    assert callable(module.evaluate)


def test_other_modules_of_the_package_are_no_tasks():
    with pytest.raises(LingblameError, match="unknown task 'alignment'; choose from udp, sem, vmwe, mt"):
        task_module("alignment")
