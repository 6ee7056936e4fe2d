"""Alembic's scripts. They are a package so that the wheel ships them."""
