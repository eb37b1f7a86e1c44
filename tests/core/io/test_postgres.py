import json
import signal
import socket
import subprocess
import sys
import threading
import time
import traceback
from pathlib import Path
from urllib.parse import quote, urlsplit

import pandas as pd
import pytest
from driving import workbench
from making import json_of, output_of, treelab, written
from treelab.core import TreelabError, read_table
from treelab.core.base.progress import Cancelled, Monitor
from treelab.core.io import addresses
from treelab.core.io.options import ReadOptions
from treelab.core.io.sources import Source
from treelab.core.io.table import Table
from treelab.core.workbench.opening import rescue

ROWS = "CREATE TABLE data AS SELECT n % 17 AS x, n % 5 AS z, (n % 17 > 8)::text AS y FROM generate_series(1, 60) AS n"


@pytest.fixture(autouse=True)
def nothing_admitted(monkeypatch, tmp_path):
    monkeypatch.setattr(addresses, "_admitted", {})
    monkeypatch.delenv("PGPASSWORD", raising=False)
    monkeypatch.setenv("PGPASSFILE", str(tmp_path / "pgpass"))


@pytest.fixture
def url(postgres, postgres_url):
    postgres.execute(ROWS)
    return postgres_url


@pytest.fixture
def password(url):
    return urlsplit(url).password


@pytest.fixture
def bare_url(url, password):
    return url.replace(f":{password}", "")


@pytest.fixture
def silent_server():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server


def port_of(server):
    return server.getsockname()[1]


def hash_of(url):
    return Table.read(Source.on_server(addresses.parsed(url)), ReadOptions()).origin.sha256


def refusal(url, **options):
    with pytest.raises(TreelabError) as caught:
        read_table(url, **options)
    return "".join(traceback.format_exception(caught.value))


def test_types_are_those_of_the_same_csv(postgres, postgres_url):
    postgres.execute(
        f"""ALTER DATABASE {postgres.info.dbname} SET DateStyle = 'German';
        ALTER DATABASE {postgres.info.dbname} SET TimeZone = 'Asia/Tokyo';
        CREATE TYPE mood AS ENUM ('glad', 'sad'); CREATE DOMAIN amount AS numeric(10, 2);
        CREATE TABLE t (k int PRIMARY KEY, n bigint, big numeric(20, 2), m amount, r real, f float8, b bool, s char(3),
            d date, ts timestamp, tz timestamptz, clock time, span interval, e mood, nothing numeric, list int[])"""
    )
    text = (
        "k,n,big,m,r,f,b,s,d,ts,tz,clock,span,e,nothing,list\n"
        "1,9007199254740993,9007199254740993,1.25,0.1,0.30000000000000004,True,é,2020-01-02,2020-01-02 03:04:05.5,"
        "2020-01-02 03:04:05+02:00,17:05:00,2h 50m,sad,,{1}\n"
        "2,,,,,,,,,,,,,,,\n"
        "3,2,3,2,2,-inf,False,b,2021-03-04,2021-03-04 00:00:00,2021-03-04 00:00:00-05:00,08:30:00,30h 5m,glad,,{2}\n"
    )
    with postgres.cursor().copy("COPY t FROM STDIN (FORMAT csv, HEADER)") as copy:
        copy.write(text)
    pd.testing.assert_frame_equal(read_table(postgres_url), read_table(written(text)))
    before = hash_of(postgres_url)
    assert hash_of(postgres_url) == before
    postgres.execute("UPDATE t SET span = '1 hour', d = 'infinity' WHERE k = 1")
    assert hash_of(postgres_url) != before


def test_values_that_python_cannot_hold(url):
    frame = read_table(
        url,
        query="SELECT v::date AS d, v::timestamptz AS t, n::numeric FROM (VALUES ('-infinity', 'NaN'), "
        "('0044-03-15 BC', '1.5'), ('12000-01-01', '2'), ('infinity', 'Infinity')) AS given (v, n) ORDER BY v::date",
    )
    assert frame["d"].dt.year.tolist() == frame["t"].dt.year.tolist() == [1, 1, 9999, 9999]
    assert frame["n"].fillna(0).tolist() == [0, 1.5, 2, float("inf")]


def test_an_enum_of_digits_holds_categories(postgres, url):
    postgres.execute("CREATE TYPE grade AS ENUM ('0', '1', '2', '3', '4')")
    assert read_table(url, query="SELECT z::text::grade AS z FROM data")["z"].dtype == "category"


def test_tables_are_chosen_as_in_a_file(postgres, url):
    postgres.execute('CREATE SCHEMA old; CREATE VIEW old."a%/b" AS SELECT * FROM data WHERE x = 0')
    assert "there is also 'old.a%/b' (a view)" in read_table(url).attrs["notes"][0]
    assert len(read_table(url, sheet="old.a%/b")) == len(read_table(f"{url}?table=old.a%25/b")) == 3
    assert len(read_table(url.replace("postgresql", "postgres"), query="SELECT x FROM data WHERE y LIKE 't%';")) == 25
    assert "no table 'dta'. Did you mean 'data'?" in refusal(url, sheet="dta")
    assert '"dta" does not exist. Tables:' in refusal(url, query="SELECT * FROM dta")


@pytest.mark.parametrize("options", [{}, {"query": "SELECT *, rank() OVER (ORDER BY z) FROM data"}])
def test_rows_come_in_one_order_however_they_are_stored(postgres, url, options):
    before = read_table(url, **options)
    postgres.execute("UPDATE data SET x = x WHERE x < 5")
    pd.testing.assert_frame_equal(read_table(url, **options), before)


def test_a_key_or_the_query_orders_the_rows(postgres, url):
    postgres.execute("CREATE TABLE t (x int, k int PRIMARY KEY); INSERT INTO t VALUES (5, 2), (4, 3), (6, 1)")
    assert read_table(url, sheet="t")["k"].tolist() == [1, 2, 3]
    assert read_table(url, query="SELECT k FROM t ORDER BY x")["k"].tolist() == [3, 2, 1]


@pytest.mark.parametrize(
    "query",
    [
        "DELETE FROM data RETURNING *",
        "WITH gone AS (DELETE FROM data RETURNING *) SELECT * FROM gone",
        "SELECT * INTO copied FROM data",
        "SELECT 1; DELETE FROM data",
        "SELECT 1; COMMIT; DELETE FROM data; COMMIT",
        "COMMIT; BEGIN READ WRITE; DELETE FROM data; COMMIT; SELECT 1",
        "SELECT emptied()",
        "SELECT nextval('counter')",
        "SELECT set_config('transaction_read_only', 'off', false), emptied()",
    ],
)
def test_a_query_changes_nothing(postgres, url, query):
    postgres.execute("CREATE FUNCTION emptied() RETURNS int AS 'DELETE FROM data; SELECT 1' LANGUAGE sql")
    postgres.execute("CREATE SEQUENCE counter")
    message = refusal(url, query=query)
    assert "must be one SELECT" in message or "read-write mode" in message
    state = "SELECT count(*), to_regclass('copied'), nextval('counter') FROM data"
    assert postgres.execute(state).fetchone() == (60, None, 1)


@pytest.mark.parametrize(
    "given, public",
    [
        ("postgres://ann:hun%40ter@db:1/shop", "postgresql://ann@db:1/shop"),
        ("postgresql://:hun#ter@[::1]/shop", "postgresql://[::1]/shop"),
        ("postgresql://db/shop?pass%77ord=hun@t//er&sslmode=require", "postgresql://db/shop?sslmode=require"),
        ("postgresql://db?sslpassword=hunter&password=hunter", "postgresql://db"),
        ("postgresql:///shop?host=/run/db&password=hunter", "postgresql://@/shop?host=%2Frun%2Fdb"),
    ],
)
def test_a_url_loses_its_secrets_and_nothing_else(given, public):
    assert addresses.admitted(given) == public
    address = addresses.address_at(Path(public))
    assert address.parameters == addresses.parsed(given).parameters
    assert "hun" not in repr(address)
    kept = {name: value for name, value in address.parameters.items() if "password" not in name}
    assert addresses.parsed(public).parameters == kept


@pytest.mark.parametrize(
    "rest",
    [
        *("ann:qq@zz@db/shop", "ann:qq/zz@db/shop", "ann:1/zz@db", "ann:qq?zz@db/shop", "ann:qq%zz@db/shop", "ann:qq"),
        *("db?password=qq@zz", "db/shop?password=qq&zz", "db/shop?password=qq&zz=1", "db/shop&password=qq"),
        *("db/shop?PASSWORD=qq", "ann:qq%ff@db/shop"),
    ],
)
def test_a_url_that_could_be_misread_is_refused_unquoted(rest):
    with pytest.raises(TreelabError, match="cannot be read") as caught:
        addresses.parsed(f"postgresql://{rest}")
    shown = "".join(traceback.format_exception(caught.value))
    assert "qq" not in shown and "zz" not in shown


@pytest.mark.parametrize("given", [" {}", '"{}"', "jdbc:{}", Path("{}")])
def test_what_is_nearly_a_url_is_refused_without_its_password(given):
    nearly = type(given)(str(given).format("postgresql://ann:hunter@db/shop"))
    message = refusal(nearly)
    assert "PostgreSQL URL" in message and "hunter" not in message


def test_a_failed_connection_names_its_cause(url, password, bare_url):
    wrong = refusal(url.replace(password, "hunter"))
    assert "password authentication failed" in wrong and "hunter" not in wrong
    assert "PGPASSWORD" in refusal(bare_url)
    assert "does not exist" in refusal(f"{url}_not")


def test_a_server_that_refuses_or_keeps_silent(silent_server):
    assert "timeout" in refusal(f"postgresql://127.0.0.1:{port_of(silent_server)}/shop?connect_timeout=2")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert "refused" in refusal(f"postgresql://127.0.0.1:{port_of(deaf)}/shop")


def test_the_missing_driver_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    assert 'pip install "psycopg[binary]"' in refusal("postgresql://db/shop")


def test_connecting_can_be_cancelled(silent_server):
    monitor = Monitor()
    threading.Timer(0.5, setattr, (monitor, "cancelled", True)).start()
    with monitor.watching(), pytest.raises(Cancelled):
        read_table(f"postgresql://127.0.0.1:{port_of(silent_server)}/shop?connect_timeout=0")


def test_ctrl_c_stops_the_query_on_the_server_too(postgres, url):
    def await_sleepers(count):
        sleepers = "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'"
        while postgres.execute(sleepers).fetchone() != (count,):
            time.sleep(0.05)

    command = [sys.executable, "-m", "treelab.tui.cli", "fit", url, "--query", "SELECT pg_sleep(1000)"]
    with subprocess.Popen(command) as running:
        await_sleepers(1)
        running.send_signal(signal.SIGINT)
    assert running.returncode == 130
    await_sleepers(0)


def test_no_command_shows_or_saves_the_password(postgres, url, password, bare_url):
    postgres.execute("CREATE TABLE later AS SELECT * FROM data LIMIT 20")
    in_query = f"{bare_url}?table=later&password={quote(password)}"
    fitted = json_of("fit", url, f"--test={in_query}", "-o", "m.treelab")
    assert (fitted["train"]["rows"], fitted["test"]["rows"]) == (60, 20)
    assert json.loads(Path("m.treelab").read_bytes())["data"]["path"] == bare_url
    runs = [
        (0, "export", "m.treelab", "--data", url, "-o", "report.html"),
        (0, "predict", "m.treelab", in_query),
        (0, "segments", "m.treelab", in_query),
        (2, "fit", url, url),
        (2, "predict", url, url, "-o", url),
    ]
    for status, *arguments in runs:
        done = treelab(*arguments)
        assert done.returncode == status, done.stderr
        assert password not in done.stdout + done.stderr
    assert "held-out" in Path("report.html").read_text("utf-8")
    assert not any(password.encode() in path.read_bytes() for path in Path().iterdir())


def test_a_model_reopens_through_the_bare_url_and_notices_changed_rows(postgres, url, password, bare_url):
    output_of("fit", url, "--test-size", "0.25", "-o", "m.treelab")
    report = ("export", "m.treelab", "--data", bare_url, "-o", "report.html")
    postgres.execute("UPDATE data SET x = x WHERE x < 5")
    done = treelab(*report, env={"PGPASSWORD": password})
    assert (done.returncode, "changed" in done.stderr) == (0, False)
    written(f"*:*:*:*:{password}", "pgpass").chmod(0o600)
    postgres.execute("DELETE FROM data WHERE x = 3")
    assert "has changed since the tree was saved" in treelab(*report).stderr


@pytest.mark.parametrize("place", ["data", "test", "validation"])
def test_a_model_file_connects_to_nothing(silent_server, place):
    output_of("fit", written("x,y\n1,a\n2,a\n3,b\n4,b\n"), "--features", "x", "-o", "m.treelab")
    record = json.loads(Path("m.treelab").read_bytes())
    named = f"postgresql://127.0.0.1:{port_of(silent_server)}/shop"
    if place == "data":
        record["data"]["path"] = named
    else:
        record["choices"][place] = named
    written(json.dumps(record), "m.treelab")
    message = treelab("export", "m.treelab", "-o", "report.html").stderr
    assert named in message and "connects to no server" in message
    output_of("predict", "m.treelab", "data.csv")
    silent_server.setblocking(False)
    with pytest.raises(BlockingIOError):
        silent_server.accept()


async def test_the_workbench_takes_a_url_for_the_test_rows(url, password, bare_url):
    async with workbench(written("x,z,y\n1,1,false\n2,1,false\n12,2,true\n13,1,true\n")) as driver:
        await driver.press("a")
        await driver.find("Test file")
        await driver.press("enter")
        assert password[:8] not in await driver.enter(url)
        experiment = driver.app.main.view.experiment
        assert (experiment.choices.scoring.test, len(experiment.test)) == (bare_url, 60)


async def test_the_workbench_opens_a_typed_url(url, password):
    async with workbench() as driver:
        await driver.press("enter")
        screen = await driver.enter(url)
        assert urlsplit(url).path.removeprefix("/")[:12] in screen and password not in screen
        session = driver.app.main.session
        session.change({"query": "SELECT * FROM data WHERE x > 0"})
        assert len(session.state.experiment.table) == 57
        recovered = rescue(session, session.state)
    assert password not in recovered.name + recovered.read_text("utf-8")

    addresses._admitted.clear()
    async with workbench(recovered) as driver:
        assert "was grown on" in driver.text
        await driver.press("f enter")
        await driver.enter(url)
        assert len(driver.app.main.view.experiment.table) == 57
