"""A bot that speaks dialogsim's JSON protocol. Usage: bot.py [PORT [SECONDS_TO_THINK]]"""

import json
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SLOTS = ["origin", "destination", "date", "time", "seat"]
conversations = {}


def respond(message):
    known = conversations.setdefault(message["conversation"], {})
    heard = message["acts"]
    if len(known) == len(SLOTS) and any(act["kind"] == "yes" for act in heard):
        del conversations[message["conversation"]]
        done = {"kind": "done", "subject": "book"}
        return {"acts": [done, *about("result", known), {"kind": "goodbye"}]}
    known |= {act["subject"]: act["value"] for act in heard if act["kind"] == "inform"}
    missing = [{"kind": "ask", "subject": slot} for slot in SLOTS if slot not in known]
    return {"acts": missing or about("confirm", known)}


def about(kind, values):
    return [{"kind": kind, "subject": slot, "value": value} for slot, value in values.items()]


class Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        time.sleep(self.server.thinking)
        self.answer(json.dumps(respond(message)).encode())

    def answer(self, body, status=200):
        self.send_response_only(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


class Server(ThreadingHTTPServer):
    request_queue_size, thinking = 256, 0.0


if __name__ == "__main__":
    server = Server(("127.0.0.1", int(sys.argv[1]) if sys.argv[1:] else 8080), Handler)
    server.thinking = float(sys.argv[2]) if sys.argv[2:] else 0.0
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
