import logging
from collections.abc import Iterable


class Redacting(logging.Formatter):
    """Works on the finished line, so that a traceback cannot carry a secret out either."""

    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self.secrets = [secret for secret in secrets if secret]

    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record)
        for secret in self.secrets:
            line = line.replace(secret, "[oculto]")
        return line


def configure(level: str, secrets: Iterable[str]) -> None:
    """Libraries say only what goes wrong: their debug lines hold interaction tokens."""
    handler = logging.StreamHandler()
    handler.setFormatter(Redacting(secrets))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("bot").setLevel(level)
