"""The example bot, with a fault for each path. It strikes in turn 1 of every third call.

Given a certificate and its key, it speaks TLS.
"""

import json
import runpy
import ssl
import sys
import threading
import time
from pathlib import Path

bot = runpy.run_path(str(Path(__file__).parents[3] / "examples" / "bot.py"))
received, lock = [], threading.Lock()
meeting = threading.Barrier(4, timeout=20)
BODIES = {
    "/blank": b"",
    "/nothing": b'{"acts": []}',
    "/html": b"<html>Oops</html>",
    "/list": b"[1, 2]",
    "/keys": b'{"answer": "Where to?"}',
    "/deep": b"[" * 100_000,
    "/huge": b'{"text": "' + b"a" * 2_000_000 + b'"}',
    "/kind": b'{"acts": [{"kind": "dance"}]}',
    "/slot": b'{"acts": [{"kind": "ask", "subject": "colour"}]}',
    "/shape": b'{"acts": ["ask"]}',
}


def in_words(message):
    """A text bot for the shop. It takes the last value that it finds in a sentence."""
    known = bot["conversations"].setdefault(message["sender"], {})
    words = message["message"].lower().replace('"', " ").replace(".", " ").split()
    if len(known) == 2 and {"yes", "yep", "/affirm"} & set(words):
        return ["Ordered!", "Have a nice day."]
    for word in words:
        if word in ("tea", "jam", "oil") or word.isdigit():
            known["count" if word.isdigit() else "item"] = word
    if len(known) == 2:
        return [f"So, {known['count']} of {known['item'].upper()}?"]
    return ["Lovely. How many?" if known else "What would you like?"]


class Handler(bot["Handler"]):
    def do_GET(self):
        if self.path.startswith("/api/conversations/"):
            known = bot["conversations"][self.path.split("/")[3]] | {"count": "3"}
            events = [{"event": "slot", "name": name, "value": known[name]} for name in known]
            self.answer(json.dumps({"events": events}).encode())
        elif self.path == "/received":
            with lock:
                taken, received[:] = received[:], []
            self.answer(json.dumps(taken).encode())
        else:
            self.answer(b"not found", 404)

    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        with lock:
            received.append(message | {"token": self.headers["Authorization"]})
        if self.path.endswith("/webhooks/rest/webhook"):
            texts = [] if self.path.startswith("/raising") else in_words(message)
            return self.answer(json.dumps([{"text": text} for text in texts]).encode())
        strikes = message["turn"] == 1 and int(message["conversation"].split("-")[1]) % 3 == 1
        usual = json.dumps(bot["respond"](message)).encode()
        if self.path == "/together":
            meeting.wait()
        if self.path == "/chatter":
            usual = b'{"text": "Nice weather."}'
        self.strike(usual) if strikes else self.answer(usual)

    def strike(self, usual):
        if self.path == "/slow":
            time.sleep(3)
        if self.path == "/trickle":
            self.wfile.write(b"HTTP/1.1 200 OK\r\nX: ")
            for _ in range(60):
                time.sleep(0.05)
                self.wfile.write(b"x")
        if self.path == "/cut":
            self.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{")
        if self.path == "/chunks":
            head = b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\nConnection: close\r\n\r\n"
            self.wfile.write(head + b"%x\r\n%s\r\n0\r\n\r\n" % (len(usual), usual))
        if self.path in ("/drop", "/cut", "/chunks"):
            self.close_connection = True
        else:
            status = {"/crash": 500, "/moved": 307}.get(self.path, 200)
            self.answer(BODIES.get(self.path, usual), status)


server = bot["Server"](("127.0.0.1", 0), Handler)
server.handle_error = lambda *arguments: None  # callers do hang up on it
if is_secure := bool(sys.argv[1:]):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*sys.argv[1:])
    server.socket = context.wrap_socket(server.socket, server_side=True)
print(f"{'https' if is_secure else 'http'}://127.0.0.1:{server.server_port}", flush=True)
server.serve_forever()
