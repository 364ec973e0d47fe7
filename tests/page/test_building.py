"""Fetching the runtime from registries made here, and writing and serving a folder."""

import hashlib
import io
import json
import os
import shutil
import threading
import zipfile
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
from support.command import assert_refused, run

from indep import InputError
from indep.page import fetching
from indep.page.fetching import fetch
from indep.page.runtime import Pin
from indep.page.serving import server_for
from indep.page.writing import RECORD, write_site

SITE = {"index.html": b"one", "runtime/a/old.js": b"old"}


def pin_of(registry, data):
    return Pin(registry, "tiny", "1.0", "MIT", "", hashlib.sha256(data).hexdigest())


def listing(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != RECORD)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@contextmanager
def serving(folder):
    with server_for(folder, 0) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@pytest.fixture
def registry(tmp_path, monkeypatch):
    """An empty folder that stands for both registries, on a machine with no npm."""
    (folder := tmp_path / "registry").mkdir()
    for name in [name for name in os.environ if name.lower().startswith(("npm_", "pip_"))]:
        monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(shutil, "which", lambda name: None)
    with serving(folder) as address:
        monkeypatch.setattr(fetching, "_PUBLIC_NPM_REGISTRY", f"{address}/npm")
        for name, value in {
            "INDEP_CACHE": tmp_path / "cache",
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_INDEX_URL": f"{address}/simple",
            "PIP_NO_CACHE_DIR": 1,
            "no_proxy": "127.0.0.1",
        }.items():
            monkeypatch.setenv(name, str(value))
        yield folder


def publish(path, data):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def test_a_file_is_fetched_once_and_again_if_the_cache_is_damaged(registry, tmp_path):
    pin, news = pin_of("npm", b"right"), []
    publish(registry / "npm/tiny/-" / pin.file, b"right")
    assert fetch([pin], news.append) == fetch([pin], news.append) == {pin: b"right"}
    assert len(news) == 1
    (tmp_path / "cache" / pin.file).write_bytes(b"damaged")
    assert fetch([pin], news.append) == {pin: b"right"} and len(news) == 2


def test_a_file_with_another_hash_is_refused_and_not_kept(registry, tmp_path):
    pin = pin_of("npm", b"right")
    publish(registry / "npm/tiny/-" / pin.file, b"wrong")
    with pytest.raises(InputError, match=r"tiny-1\.0\.tgz does not have its pinned hash"):
        fetch([pin], print)
    assert not listing(tmp_path / "cache")


def test_a_wheel_comes_from_the_index_that_pip_is_set_up_for(registry):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as wheel:
        wheel.writestr(
            "tiny-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1.0"
        )
        wheel.writestr("tiny-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any")
    pin = pin_of("PyPI", stream.getvalue())
    publish(registry / "simple/tiny" / pin.file, stream.getvalue())
    assert fetch([pin], print) == {pin: stream.getvalue()}


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for npm is a shell script")
def test_the_npm_program_is_used_where_there_is_one(registry, monkeypatch, tmp_path):
    pin = pin_of("npm", b"right")
    program = tmp_path / "npm"
    program.write_text(
        '#!/bin/sh\n[ "$1 $2" = "pack --ignore-scripts" ] || exit 1\n'
        f'printf right > "${{3#--pack-destination=}}/{pin.file}"\n'
    )
    program.chmod(0o755)
    monkeypatch.setattr(shutil, "which", {"npm": str(program)}.get)
    assert fetch([pin], print) == {pin: b"right"}


def test_a_failure_names_what_is_missing_and_leaves_nothing(registry, tmp_path):
    result = run("page", tmp_path / "new" / "site")
    assert_refused(result, "pyodide-314.0.8.tgz, from npm")
    assert all(words in result.stderr for words in ("python_flint-0.9.0", "404", "cache"))
    assert not (tmp_path / "new").exists()


def test_bad_input_is_refused_before_anything_is_fetched(registry, tmp_path):
    publish(tmp_path / "mine" / "index.html", b"mine")
    publish(bad := tmp_path / "bad.exercise", b"goal X _||_")
    assert_refused(run("page", tmp_path / "mine"), "is no site of `indep page`")
    assert_refused(run("page", bad), "cannot use it as a folder")
    assert_refused(run("page", tmp_path / "site", bad), "bad.exercise, line 1")
    assert_refused(run("page", tmp_path / "site", tmp_path / "mine"), "no .exercise file")
    assert_refused(run("page", tmp_path / "site", "--port", 1), "add --serve")
    assert listing(tmp_path / "mine") == {"index.html": b"mine"}
    assert not (tmp_path / "cache").exists() and not (tmp_path / "site").exists()


def test_rebuilding_replaces_our_files_and_keeps_the_user_s(tmp_path):
    publish(tmp_path / ".git" / "HEAD", b"head")
    write_site(tmp_path, SITE)
    publish(tmp_path / "CNAME", b"mine")
    write_site(tmp_path, {"index.html": b"two"})
    assert listing(tmp_path) == {".git/HEAD": b"head", "CNAME": b"mine", "index.html": b"two"}
    with pytest.raises(InputError, match="CNAME: the site needs this name"):
        write_site(tmp_path, {"index.html": b"three", "CNAME": b"ours"})
    assert listing(tmp_path)["index.html"] == b"two"


def test_a_record_cannot_name_a_file_outside_the_site(tmp_path):
    publish(precious := tmp_path / "outside" / "file", b"precious")
    write_site(site := tmp_path / "site", SITE)
    (site / "link").symlink_to(precious.parent)
    paths = [*SITE, "../outside/file", str(precious), "link/file"]
    (site / RECORD).write_text(json.dumps({"written by": "indep page", "files": paths}))
    write_site(site, SITE)
    assert precious.read_bytes() == b"precious"


def test_a_full_disk_leaves_the_old_site_or_none(tmp_path, monkeypatch):
    write_site(tmp_path / "old", SITE)
    write = Path.write_bytes

    def until_full(path, data):
        if data == b"last":
            raise OSError(28, "No space left on device")
        return write(path, data)

    monkeypatch.setattr(Path, "write_bytes", until_full)
    for name in ("old", "new/site"):
        with pytest.raises(InputError, match="No space left"):
            write_site(tmp_path / name, {"index.html": b"two", "z": b"last"})
    assert os.listdir(tmp_path) == ["old"] and listing(tmp_path / "old") == SITE


def test_the_server_is_local_and_says_when_its_port_is_taken(tmp_path):
    write_site(tmp_path, SITE)
    with serving(tmp_path) as address:
        with build_opener(ProxyHandler({})).open(f"{address}/runtime/a/old.js") as response:
            assert (response.read(), response.headers["Content-Type"]) == (
                b"old",
                "text/javascript",
            )
        with pytest.raises(InputError, match="choose another with --port"):
            server_for(tmp_path, int(address.rpartition(":")[2]))
