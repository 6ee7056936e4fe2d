"""Where the first release had `App`, `Request` and `Caller`. These paths are public."""
