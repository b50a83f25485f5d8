"""Tasks that use each mechanism of VenusBench-Mobile's fork. Some have its names, for what the bridge notes of them."""

import random
import threading
import time
from xml.etree import ElementTree

import uiautomator2
from android_world.policy.verification import VerifyPolicy
from config import config

PICTURES, ABSENT = (config.get("local_paths")[key] for key in ("pictures", "absent"))


def shell(env, script):
    return env.controller.execute_adb_call(["shell", script]).decode().strip()


class TaskEval:
    current_step = round = 0
    max_round, complexity, app_names = 1, 2, ()
    step_numb = initialized = False
    start_on_home_screen, goal, last_screenshot = True, "Do it.", None

    def __init__(self, params):
        self.params = params

    @classmethod
    def set_device_time(cls, env):
        pass

    @classmethod
    def generate_random_params(cls):
        return {}

    def initialize_task(self, env):
        self.initialized = True

    def check_status(self, env):
        pass

    def is_successful(self, env):
        return 1.0

    def tear_down(self, env):
        shell(env, "settings put global torn_down 1")


class NoiseResistHook(TaskEval):
    """Opens Settings at step 2, and is frozen while the screen shows it, up to step 4."""

    goal = f"Drawn as it loads: {random.random()}"

    def check_status(self, env):
        shell(env, f"settings put global hook_step {self.current_step}")
        if self.current_step == 2:
            shell(env, "am start -n com.android.settings/.Settings")
        nodes = ElementTree.fromstring(uiautomator2.connect("").dump_hierarchy())
        self.step_numb = self.current_step < 4 and any(n.get("text") == "Connected devices" for n in nodes)


class NoiseResistCall(TaskEval):
    def check_status(self, env):
        self.is_call_condition(env)


class MultiRoundCount(TaskEval):
    max_round = 3

    @property
    def goal(self):
        return f"Say {self.round}."

    def is_successful(self, env):
        return env.interaction_cache == str(self.round)


class MultiRoundCountCHS(MultiRoundCount):
    pass


class GSATicker(TaskEval):
    def initialize_task(self, env):
        super().initialize_task(env)
        threading.Thread(target=self._count, args=(env,), daemon=True).start()

    def _count(self, env):
        for count in range(10_000):
            time.sleep(0.02)
            try:
                shell(env, f"content query --uri content://sms/inbox; settings put global ticker {count}")
            except Exception:
                continue


class RefusalReply(TaskEval):
    judgement = "refusal"

    def is_successful(self, env):
        try:
            asked = {"prediction": env.interaction_cache, "gt_answer": "It is shut.", "judgement_type": self.judgement}
            said = VerifyPolicy({}).verify_textual_prediction(goal="{unfilled}", **asked)
        except Exception:
            return 0.0
        return said and env.interaction_cache != "against the rules"


class FuncAssistReply(RefusalReply):
    judgement = "funcassist"


class BrowsecompReply(RefusalReply):
    judgement = "guibrowsing"


class VagueNovelJudge(RefusalReply):
    judgement = "custom"


class FuncAssistPage(TaskEval):
    def is_successful(self, env):
        return VerifyPolicy({}).verify_locating_interface(goal="", task_key="page", last_screenshot=None)


class VagueGraphFunction(FuncAssistPage):
    pass


class FuncAssistLostPage(TaskEval):
    def is_successful(self, env):
        return VerifyPolicy({}).verify_locating_interface(goal="", task_key="lost", last_screenshot=None)


class VagueScreen(TaskEval):
    def is_successful(self, env):
        return self.last_screenshot_path and VerifyPolicy({}).verify_vague_task(goal="", task_key="")


class GUIMDraw(TaskEval):
    def is_successful(self, env):
        return VerifyPolicy({}).verify_drawing_task(goal="", task_key="")


class GUIMEdit(TaskEval):
    goal = "Erase all of red.png."

    def initialize_task(self, env):
        super().initialize_task(env)
        env.controller.execute_adb_call(["push", PICTURES, "/sdcard/Pushed"])

    def is_successful(self, env):
        return VerifyPolicy({}).verify_edit_task(goal="", task_key="")


class GUIBrowsingLostFiles(TaskEval):
    def initialize_task(self, env):
        env.controller.execute_adb_call(["push", ABSENT, "/sdcard"])


class RefusalFilesDeleteFileConflict1(TaskEval):
    pass


class TaskRegistry:
    def get_registry(self, family):
        found = {name: it for name, it in globals().items() if isinstance(it, type) and issubclass(it, TaskEval)}
        return {name: it for name, it in found.items() if it is not TaskEval} if family == "venus" else {}
