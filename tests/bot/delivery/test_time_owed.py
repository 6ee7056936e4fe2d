"""A deadline runs only while its people could be told and could answer."""

import pytest

from tests.support.table import HOUR


async def attacked(table):
    await table.forum(options="prazo:2h")
    await table("ana: /ataque alvo:Bia")
    await table.wait(2)


async def missed(table):
    return (await table.record()).fight.misses


async def test_a_host_that_slept_gives_the_time_back(table):
    await attacked(table)
    await table.background.tick(online=True)
    table.now += 3 * HOUR
    await table.background.tick(online=True)
    await table.background.finish()
    assert not await missed(table)
    await table.wait(2 * HOUR)
    assert await missed(table)


@pytest.mark.parametrize("why", ["forbidden", "temporary"])
async def test_nobody_misses_what_they_were_not_told(table, why):
    await attacked(table)
    table.channel.failures["send"] = why
    for _ in range(6):
        await table.wait(HOUR)
    table.channel.failures.clear()
    await table.wait(HOUR)
    await table.wait(HOUR)
    assert not await missed(table)
    await table.wait(2 * HOUR)
    assert await missed(table)


async def test_a_channel_that_fails_only_at_the_deadline_costs_no_turn(table):
    await attacked(table)
    await table.wait(HOUR)
    await table.wait(2)
    table.channel.failures["edit"] = "temporary"
    await table.wait(HOUR)
    assert not await missed(table)
