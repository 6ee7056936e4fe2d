"""Caches each fight as this process last saw it, so that the next command need not unpack it."""

from dataclasses import replace

from cachetools import LRUCache

from bot.dispatch import job_size
from bot.storage import rule_files
from bot.storage.fights import Record

# Bulk is memory, counted in steps of a formula, each of about 350 bytes.
MOST_BULK = 120_000  # This holds some 200 fights under ordinary rules.
BULK_OF_A_FIGHTER = 15
BULK_OF_A_NAME = 6  # A power with the longest text takes this much.
LEAST_BULK = 180


def _has_rule_file(record: Record) -> bool:
    return bool(record.system.rule_files.digest(record.fight.house))


def _bulk(record: Record) -> int:
    """Estimate the memory that the record takes. The cache would refuse more than `MOST_BULK`."""
    fight = record.fight
    bulk = BULK_OF_A_FIGHTER * len(fight.combatants) + BULK_OF_A_NAME * job_size.names_in(record)
    bulk = max(LEAST_BULK, bulk)
    if not _has_rule_file(record):  # A rule file is not kept here, so it does not count.
        bulk += record.system.rule_files.bulk(fight.house)
    return min(bulk, MOST_BULK)


def _with_house(record: Record, house: object) -> Record:
    """Return the record with other house rules in its fight."""
    return replace(record, fight=replace(record.fight, house=house))


class FightCache:
    """Keeps a record for each channel, and drops the least recently used when it is full.

    It holds no rule file, so that `rule_files` alone decides how many of those stay in memory.
    """

    def __init__(self) -> None:
        self._by_channel: LRUCache[int, Record] = LRUCache(MOST_BULK, getsizeof=_bulk)

    def keep(self, record: Record) -> None:
        """Remember a committed record, without its rule file, unless it must be read anew.

        An erasure rewrites a fight that is closed or out of reach, and gives it no new revision.
        """
        may_be_erased = record.fight.closed or record.unreachable
        if may_be_erased or record.damaged or not record.is_reusable:
            self.forget(record.channel_id)
            return
        if _has_rule_file(record):
            record = _with_house(record, record.system.rule_files.detach(record.fight.house))
        self._by_channel[record.channel_id] = record

    def get(self, channel_id: int) -> Record | None:
        """Return the channel's record, unless there is none or its rule file is gone."""
        record = self._by_channel.get(channel_id)
        if record is None or not _has_rule_file(record):
            return record
        house = rule_files.from_memory(record.fight.house)
        return None if house is None else _with_house(record, house)

    def forget(self, channel_id: int) -> None:
        self._by_channel.pop(channel_id, None)
