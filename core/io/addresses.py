"""PostgreSQL URLs, which stand wherever a table's path does.

A URL is parted from its password as soon as the user gives it. What travels on, as a path or as an option's value,
is safe to show and to save. Only `admitted` lets such a path lead to its server, so one that a model file names
leads nowhere until the user gives it too.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

from ..base.errors import TreelabError

SCHEME = re.compile(r"postgres(ql)?://", re.IGNORECASE)
# Stricter than libpq, which takes the rest of a password that holds @, / or ? for a host or a database, and quotes it.
PARTS = re.compile(
    r"""\w+://
    (?: (?P<user>[^:@/?]*) (?::[^@/?]*)? @ )?
    (?P<host>[^@/?=]*)
    (?: / (?P<database>[^@/?=]*) | (?!.*@) )
    (?: \? (?P<query>.*) )?""",
    re.VERBOSE,
)
# Any other address with a password, after its user or as a parameter.
OTHER_WITH_PASSWORD = re.compile(
    r"""[\s'"]*(?P<scheme>[a-z][a-z0-9+.:-]+)://(?:[^/:]*:.*@|.*[?&;](?:password|pwd)=)""", re.IGNORECASE
)
# How a URL starts once it is a Path, which keeps one of the two slashes.
PATH_START = "postgresql:/"
# treelab's own parameter, for where there is no other way to name a table.
TABLE = "table="


@dataclass(frozen=True)
class Address:
    # The URL without its secrets.
    path: Path
    # What libpq is given to connect with.
    parameters: Mapping[str, str] = field(repr=False)

    @property
    def table(self) -> str | None:
        return _table_in(self.path)


# The parameters of each database that the user has named to this process.
_admitted: dict[Path, Mapping[str, str]] = {}


def is_url(text: str) -> bool:
    return SCHEME.match(text) is not None


def is_address(path: Path) -> bool:
    return path.as_posix().startswith(PATH_START)


def url_of(path: Path) -> str:
    return "postgresql://" + path.as_posix().removeprefix(PATH_START)


def _joined(start: str, pairs: list[str]) -> str:
    return f"{start}?{'&'.join(pairs)}" if pairs else start


def _without_table(url: str) -> str:
    start, _, query = url.partition("?")
    return _joined(start, [pair for pair in query.split("&") if pair and not pair.startswith(TABLE)])


def _table_in(path: Path) -> str | None:
    _, _, query = url_of(path).partition("?")
    return next((unquote(pair.removeprefix(TABLE)) for pair in query.split("&") if pair.startswith(TABLE)), None)


def _database_of(path: Path) -> Path:
    return Path(_without_table(url_of(path)))


def name_of(path: Path) -> str:
    """What stands for a file's name."""
    start, _, _ = url_of(path).partition("?")
    return _table_in(path) or unquote(Path(start).name)


def _malformed() -> TreelabError:
    return TreelabError(
        "The URL cannot be read, and is not shown since it may hold a password. Its form is "
        "postgresql://user:password@host:port/database?sslmode=require, with any of libpq's parameters. "
        "In a password, write @ as %40, / as %2F, ? as %3F, & as %26, = as %3D, % as %25 and a space as %20.",
        code="bad-url",
    )


def not_read(scheme: str) -> TreelabError:
    """The message has only the scheme, since the rest may hold a password."""
    if is_url(f"{scheme}://"):
        text = "A PostgreSQL URL stands only for a table. It starts with postgresql://, and in Python is a str."
    else:
        text = (
            f"treelab reads files and PostgreSQL URLs, and not a {scheme}:// address. "
            "Save the rows as CSV, Parquet or SQLite."
        )
    return TreelabError(text, code="url-not-read")


def _public_path(parts: re.Match[str], secrets: Collection[str]) -> Path:
    """Spelled so that Path drops nothing but the scheme's second slash."""
    user, host, database, query = (parts[name] or "" for name in ("user", "host", "database", "query"))
    # To libpq, a lone @ means what no user and no host do.
    authority = f"{user}@{host}" if user or not host else host
    pairs = [pair for pair in query.split("&") if pair and unquote(pair.partition("=")[0]).strip() not in secrets]
    return Path(_joined(f"postgresql://{authority}/{database}", [pair.replace("/", "%2F") for pair in pairs]))


def parsed(url: str) -> Address:
    try:
        import psycopg
    except ImportError:
        raise TreelabError(
            'A PostgreSQL URL needs a package that is not installed. Run: pip install "psycopg[binary]"',
            code="needs-extra",
        ) from None
    url = SCHEME.sub("postgresql://", url, count=1)
    parts = PARTS.fullmatch(url)
    if parts is None:
        raise _malformed()
    try:
        given = psycopg.conninfo.conninfo_to_dict(_without_table(url))
    except (psycopg.Error, UnicodeError):
        raise _malformed() from None
    parameters = {name: str(value) for name, value in given.items()}
    # In a URL that lacks its host, the password stands where the port should.
    if not re.fullmatch(r"[\d,]*", parameters.get("port", "")):
        raise _malformed()
    # libpq marks its passwords with a star, but not the keys that are made from one.
    starred = [option.keyword.decode() for option in psycopg.pq.Conninfo.get_defaults() if option.dispchar == b"*"]
    return Address(_public_path(parts, [*starred, "scram_client_key", "scram_server_key"]), parameters)


def admitted(text: str) -> str:
    """What the user typed; if that is a URL, then without its password, which is kept for connecting."""
    if not is_url(text):
        if other := OTHER_WITH_PASSWORD.match(text):
            raise not_read(other["scheme"])
        return text
    address = parsed(text)
    database = _database_of(address.path)
    # A password need be typed only once.
    _admitted[database] = {**_admitted.get(database, {}), **address.parameters}
    return url_of(address.path)


def address_at(path: Path) -> Address | None:
    """None for a file, and for a database that the user has not named."""
    if not is_address(path) or _database_of(path) not in _admitted:
        return None
    return Address(path, _admitted[_database_of(path)])
