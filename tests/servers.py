"""Fixtures that give each test an empty database of its own on PostgreSQL or MySQL.

`.ci/with-servers` starts both and names them in the environment. Where a server is not named its tests are skipped;
where it is named and does not answer, they fail.
"""

import os
from urllib.parse import urlsplit
from uuid import uuid4

import pytest


def _address(variable):
    if variable not in os.environ:
        pytest.skip(f"{variable} names no server; .ci/with-servers starts one")
    return os.environ[variable]


def _scratch_name():
    return f"treelab_{uuid4().hex}"


@pytest.fixture
def postgres_url():
    """With the password of a superuser."""
    server = _address("TREELAB_TEST_POSTGRES")
    import psycopg

    name = _scratch_name()
    with psycopg.connect(server, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name}")
        yield urlsplit(server)._replace(path=f"/{name}").geturl()
        admin.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def postgres(postgres_url):
    """A psycopg connection that commits each statement."""
    import psycopg

    with psycopg.connect(postgres_url, autocommit=True) as connection:
        yield connection


@pytest.fixture
def mysql():
    """A PyMySQL connection that commits each statement."""
    socket = _address("TREELAB_TEST_MYSQL")
    import pymysql

    name = _scratch_name()
    with pymysql.connect(unix_socket=socket, user="root", autocommit=True) as connection, connection.cursor() as cursor:
        cursor.execute(f"CREATE DATABASE {name}")
        connection.select_db(name)
        yield connection
        cursor.execute(f"DROP DATABASE {name}")
