"""What the reader refuses. Each limit is far above real use, and docs/files.md states it."""

MAX_SENTENCE_CHARS = 20_000
MAX_ID_CHARS = 200
MAX_ROW_CHARS = 4_000_000
MAX_COLUMNS = 1_000
MAX_JSON_DEPTH = 100
MAX_WORKBOOK_BYTES = 500_000_000  # unpacked
MAX_WORKBOOK_CELLS = 20_000_000  # rows times columns, since a sheet is held as a full grid
