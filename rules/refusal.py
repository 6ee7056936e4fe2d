class Refusal(Exception):
    """A request that changes nothing. The message is plain pt-BR text: why, and what to do."""


def require_range(what: str, value: int, low: int, high: int) -> int:
    if not low <= value <= high:
        raise Refusal(f"{what} vai de {low} a {high}, e recebi {value}.")
    return value
