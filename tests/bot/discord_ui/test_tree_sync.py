from copy import deepcopy

from bot.discord_ui.tree import command_tree, same_commands
from tests.support.lines import REGISTRY

TREE = command_tree(REGISTRY)


def as_discord_returns(node):
    kept = {key: value for key, value in node.items() if value is not False and value != []}
    if "options" in kept:
        kept["options"] = list(map(as_discord_returns, kept["options"]))
    return {"description": "", "default_member_permissions": None, "id": "1"} | kept


def test_commands_are_sent_only_when_they_differ():
    returned = [as_discord_returns(node) for node in reversed(TREE)]
    assert same_commands(TREE, returned) and not same_commands(TREE, returned[1:])
    changed = deepcopy(returned)
    next(node for node in changed if node["name"] == "rolar")["options"][0]["description"] = "x"
    assert not same_commands(TREE, changed)


def test_bounds_are_sent_and_servidor_is_for_managers():
    by_name = {node["name"]: node for node in TREE}
    times = next(option for option in by_name["ataque"]["options"] if option["name"] == "vezes")
    assert (times["min_value"], times["max_value"]) == (1, 20)
    assert [name for name in by_name if "default_member_permissions" in by_name[name]] == [
        "servidor"
    ]
