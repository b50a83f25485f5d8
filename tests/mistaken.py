"""Agents that follow the solver, but for one kind of mistake."""

from dataclasses import replace

from antrap_gym import Action
from antrap_gym.agents import Reply
from antrap_gym.evaluation.agent_spec import AgentSpec

DONE, GIVE_UP = (Action("status", goal_status=status) for status in ("complete", "infeasible"))


class Mistaken:
    def __init__(self, kind, episode):
        self.kind, self.episode = kind, episode
        clean = type(episode.android)(episode.task, pixels=False)
        self.plan, (_, info) = [], clean.reset(seed=episode.seed)
        while "is_success" not in info:
            self.plan.append(clean.solver_action())
            info = clean.step(self.plan[-1])[-1]

    def act(self, context):
        step = len(context.history)
        planned = self.plan[step] if step < len(self.plan) else DONE
        if self.kind == "typo":  # In the first text. It goes on as planned.
            first = next(action for action in self.plan if action.action_type == "input_text")
            return Reply(replace(planned, text=planned.text + "x") if planned is first else planned)
        if self.kind == "late":  # It recovers, and stops just before the end.
            return Reply(GIVE_UP if self.episode.android.steps_to_go() == 1 else self.episode.android.solver_action())
        if self.kind == "misreads":  # It recovers, and gives a wrong answer.
            action = self.episode.android.solver_action()
            return Reply(replace(action, text="Banana 7") if action.action_type == "status" else action)
        return Reply({"blind": planned, "idle": Action("wait"), "guess": replace(DONE, text="99")}[self.kind])


def mistaken(kind):
    return AgentSpec(kind, lambda episode: Mistaken(kind, episode))
