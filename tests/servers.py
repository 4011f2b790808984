"""A loopback server that fails in the ways that real hosts do."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

FAULTS = ("missing", "stall", "cut", "page", "wrong")


@contextmanager
def serving(content):
    """Yields the base address and the list of paths asked for. The first part of a path chooses the behaviour."""
    asked, closing = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(behaviour := self.path.split("/")[1])
            if behaviour == "stall":
                return closing.wait(30)
            if behaviour == "missing" or (behaviour == "busy" and asked.count("busy") == 1):
                return self.send_error(404 if behaviour == "missing" else 503)
            body = {"page": b"<html>Please sign in</html>", "wrong": content[::-1]}.get(behaviour, content)
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body[: len(body) // 2] if behaviour == "cut" else body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", asked
        finally:
            closing.set()
            server.shutdown()
