"""Lists the formats that can be imported."""

from bot.importers.formats import any_json, csv_table, export_json, stat_blocks, workbook

FORMATS = (
    export_json.FORMAT,
    workbook.FORMAT,
    any_json.FORMAT,
    csv_table.FORMAT,
    stat_blocks.FORMAT,
)
"""The first format that matches reads the file, so a narrow one must come before a general one.

The last one matches every file.
"""
