import io

import openpyxl
import pytest


@pytest.fixture
def saved_workbook():
    def save(rows, prepare=lambda book: None):
        book, out = openpyxl.Workbook(), io.BytesIO()
        for row in rows:
            book.active.append(row)
        prepare(book)
        book.save(out)
        return out.getvalue()

    return save
