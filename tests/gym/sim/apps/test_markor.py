from antrap_gym.sim.apps.markor.records import Note


def test_only_white_space_that_shows_counts():
    same, *others = (Note("a.md", text).essence for text in ("one \ntwo\n", "one\n\ntwo", "one two", "one\n two"))
    assert Note("a.md", "one\ntwo").essence == same
    assert same not in others
