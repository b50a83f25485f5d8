import pytest

from antrap_gym import ConfigError
from antrap_gym.actions import Action
from antrap_gym.conditions.variant_names import parse_variants
from antrap_gym.env.android import AndroidEnv
from antrap_gym.sim.phone.phone import Phone
from antrap_gym.tools.audit.trials import audit
from tests.helpers import some_tasks


def settings(seed, variant="restyled", **options):
    env = AndroidEnv("SystemWifiTurnOn", variant=variant, **options)
    env.reset(seed=seed)
    return env, env.step(Action("open_app", app_name="Settings"))[0]


def titles(observation):
    return [element.text for element in observation["elements"] if element.text]


def test_each_seed_has_its_own_colours_density_type_size_and_order():
    envs, seen = zip(*(settings(seed, scale=0.25) for seed in range(12)), strict=True)
    skins = [env.stage.device.skin for env in envs]
    assert {skin.dark for skin in skins} == {False, True} and len({skin.type_size for skin in skins}) > 3
    assert len({env.stage.device.density for env in envs}) > 3
    assert len({tuple(titles(o)) for o in seen}) == 12 and len({tuple(o["screenshot"][300, 2]) for o in seen}) > 5
    assert (settings(0, scale=0.25)[1]["screenshot"] == seen[0]["screenshot"]).all()


def test_the_goal_and_data_stay_and_a_phone_is_left_as_it_was():
    plain, usual = settings(3, None, pixels=False)
    phone = Phone(plain.stage.device.apps)
    env, restyled = settings(3, device=phone, pixels=False)
    assert env.stage.instance.fingerprint == plain.stage.instance.fingerprint and titles(restyled) != titles(usual)
    env.close()
    assert settings(3, None, device=phone, pixels=False)[1] == usual


def test_it_needs_the_built_in_phone_and_is_not_among_all_variants():
    with pytest.raises(ConfigError, match="needs the built-in phone"):
        AndroidEnv("SystemWifiTurnOn", device="adb:emulator-5554", variant="restyled")
    assert "restyled" not in parse_variants("all") and parse_variants("all, restyled")[-1] == "restyled"


@pytest.mark.slow
@pytest.mark.parametrize("task", some_tasks(12, "restyled"))
def test_antrap_check_finds_no_fault(task):
    assert audit(task, [30], [], "restyled").faults == []
