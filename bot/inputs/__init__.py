"""Named values as people type them, in a command or a spreadsheet."""
