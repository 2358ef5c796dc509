import pytest

from lingblame.support.errors import LingblameError
from lingblame.tasks.registry import TASKS, task_named


@pytest.mark.parametrize("name", TASKS)
def test_each_task_has_its_name_and_the_metrics_that_it_names(name):
    task = task_named(name)
    assert task.name == name
    assert [task.metric(each).name for each in (task.headline, *task.tracked)] == [
        task.headline,
        *task.tracked,
    ]


def test_other_modules_of_the_package_are_no_tasks():
    with pytest.raises(LingblameError, match="unknown task 'alignment'; choose from udp, upos, feats"):
        task_named("alignment")


def test_a_task_without_a_lenient_reading_refuses_the_option():
    assert task_named("ner").options_from({"lenient": True}).lenient
    with pytest.raises(LingblameError, match="option lenient: this task has no lenient reading"):
        task_named("table").options_from({"lenient": True})
    with pytest.raises(LingblameError, match="the task table has no option tag_column; it has none"):
        task_named("table").options_from({"tag_column": 2})
