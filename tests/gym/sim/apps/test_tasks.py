"""Every task: its solver passes, and what falls short of the goal fails."""

import pytest

from antrap_gym import task_names
from antrap_gym.catalog.suites import find_task
from antrap_gym.tools.audit.trials import audit
from tests.helpers import User

every_task = pytest.mark.parametrize("task", task_names())


@every_task
def test_each_task_passes_its_audit_without_traps(task):
    assert audit(task, [0], traps=[]).faults == []


def test_the_solver_gives_up_on_a_record_that_it_never_saw():
    user = User("MarkorCreateNote")
    change = user.stage.instance.changes[0]
    change.store.plant(user.storage, change.before[:-1])
    assert user.solve().actions[-1].goal_status == "infeasible"


def test_the_solver_restores_a_setting_only_if_it_saw_what_it_was():
    seen = User("SystemScreenTimeoutSet").open("Settings").tap("Display", "Dark theme")
    unseen = User("SystemScreenTimeoutSet").open("Settings")
    unseen.storage.put_setting("secure", "ui_night_mode", "2")
    assert (seen.solve().reward, unseen.solve().actions[-1].goal_status) == (1, "infeasible")


@pytest.mark.parametrize("seed", range(5))
def test_the_solver_deletes_from_a_filtered_list(seed):
    user = User("ExpenseDeleteMultiple", seed).open("Pro Expense").tap("More", "Search")
    assert user.type(user.observation["goal"].removesuffix(".").split(" and ")[-1]).solve(30).reward == 1
    assert User("ContactsDeleteCompany", seed).open("Contacts").tap("Favorites").solve(30).reward == 1


@every_task
def test_seeds_give_different_instances(task):
    assert len({find_task(task).instance(seed).fingerprint for seed in range(10)}) >= 7
