"""Sheets as named values: the same names are command options and spreadsheet columns."""
