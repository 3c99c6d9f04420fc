import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from bench.city.catalog import Manifest
from bench.city.download import download
from bench.errors import InputError

CONTENT = b"points of interest" * 100


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A local server that sends `server.body`, while promising the whole file."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            self.wfile.write(running.body)

    monkeypatch.setenv("POIBENCH_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("POIBENCH_MIRROR", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    running = HTTPServer(("127.0.0.1", 0), Handler)
    source = {
        "url": f"http://127.0.0.1:{running.server_port}/x",
        "sha256": hashlib.sha256(CONTENT).hexdigest(),
    }
    running.manifest = Manifest(name="town", summary="", revision=1, files={"pois.csv": source})
    threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
    yield running
    running.shutdown()
    running.server_close()


@pytest.mark.parametrize("body", [CONTENT[:50], CONTENT.upper()], ids=["cut short", "wrong checksum"])
def test_a_bad_download_is_not_kept_and_the_next_try_works(server, tmp_path, body):
    server.body = body
    with pytest.raises(InputError, match=r"town/pois\.csv"):
        download(server.manifest)
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]
    server.body = CONTENT
    assert (download(server.manifest) / "pois.csv").read_bytes() == CONTENT


def test_without_a_network_the_message_names_the_file_the_mirror_and_demo(server):
    server.shutdown()
    server.server_close()
    with pytest.raises(InputError, match=r"town/pois\.csv.*POIBENCH_MIRROR.*--city demo") as raised:
        download(server.manifest)
    assert len(str(raised.value)) < 250


def test_the_mirror_comes_first_and_is_checked_too(server, tmp_path, monkeypatch):
    server.body = b""
    monkeypatch.setenv("POIBENCH_MIRROR", str(tmp_path))
    (tmp_path / "town").mkdir()
    (tmp_path / "town/pois.csv").write_bytes(b"edited")
    with pytest.raises(InputError, match="wrong SHA-256"):
        download(server.manifest)
    (tmp_path / "town/pois.csv").write_bytes(CONTENT)
    assert (download(server.manifest) / "pois.csv").read_bytes() == CONTENT
