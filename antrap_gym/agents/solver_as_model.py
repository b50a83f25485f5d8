"""The solver's actions as a model's replies, for testing clients and for demonstrations."""

from dataclasses import replace

from antrap_gym.actions import Action
from antrap_gym.agents.agent import Context
from antrap_gym.agents.conversation import Conversation, Prompting
from antrap_gym.agents.episode import Episode
from antrap_gym.observations import center, control_at
from antrap_gym.sim.phone.clipboard import SELECT_ALL


class SolverAsModel:
    """Writes the solver's actions in a dialect. Most take two steps to fill a field, so less budget is spare."""

    def __init__(self, episode: Episode, prompting: Prompting) -> None:
        self._env, self._conversation = episode.android, Conversation(prompting)

    def say(self, context: Context) -> str:
        action = self.phrase(self._env.solver_action())
        return self.write(action, context, f"Use {action.action_type.replace('_', ' ')}.")

    def phrase(self, action: Action) -> Action:
        """The solver's action; or, if the dialect takes several steps over it, the next of them."""
        dialect = self._conversation.dialect
        if action.action_type == "status" and action.text and dialect.has_answer:
            answered = self._env.stage.answer == action.text
            return replace(action, text=None) if answered else Action("answer", text=action.text)
        if action.action_type == "input_text" and dialect.typing_clears:
            return self._towards_replacing(action)
        if action.action_type == "input_text" and not dialect.aims_typing:
            return self._towards_typing(action)
        return action

    def write(self, action: Action, context: Context, thought: str) -> str:
        dialect = self._conversation.dialect
        aimed = _by_index(action, context) if dialect.aims_by_index else action
        return dialect.write(aimed, self._conversation.geometry(context), thought)

    def _towards_replacing(self, action: Action) -> Action:
        """Focus the field, and then type over whatever it holds."""
        field = action.point and control_at(self._env.stage.device.capture().elements, action.point)
        if action.point and not (field and field.focused):
            return Action("click").at(action.point)
        return Action("input_text", text=action.text, clear_text=True)

    def _towards_typing(self, action: Action) -> Action:
        """Focus the field, with a long press and Select all if there is text to type over."""
        device = self._env.stage.device
        device_state = device.inspect()
        assert device_state
        if select_all := device_state.scene.find(SELECT_ALL):
            return Action("click").at(center(select_all.bounds))
        # The solver types without aiming only while the field's toolbar is up.
        field = action.point and control_at(device.capture().elements, action.point)
        if not action.point or (field and field.focused and device_state.screen.all_selected):
            return Action("input_text", text=action.text) if action.text else Action.pressing("KEYCODE_DEL")
        return Action("long_press" if field and field.text else "click").at(action.point)


def _by_index(action: Action, context: Context) -> Action:
    centers = [element.center for element in context.observation["elements"]]
    if action.action_type == "swipe" or action.point not in centers:
        return action
    return replace(action, x=None, y=None, index=centers.index(action.point))
