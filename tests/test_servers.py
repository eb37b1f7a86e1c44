"""The servers' fixtures give what they promise."""

import pytest


@pytest.mark.parametrize("server", ["postgres", "mysql"])
@pytest.mark.parametrize("text", ["first", "第二"])
def test_each_test_has_an_empty_database(server, text, request):
    with request.getfixturevalue(server).cursor() as cursor:
        cursor.execute("CREATE TABLE words (word text)")
        cursor.execute("INSERT INTO words VALUES (%s)", [text])
        cursor.execute("SELECT word FROM words")
        assert list(cursor.fetchall()) == [(text,)]
