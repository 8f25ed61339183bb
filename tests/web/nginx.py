"""A real nginx on loopback, and the docs' examples for it and for a browser."""

import re
import socket

from scripts.tools import Source, tool
from tests.support.docs import ROOT
from tests.support.processes import Process, free_port

_CONFIGURATION = """
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
    access_log access.log;
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
    %s
    server {
        listen 127.0.0.1:%d;
        %s
    }
}
"""


def example(language):
    page = ROOT / {"nginx": "docs/deploy.md", "js": "docs/http.md"}[language]
    [code] = re.findall(f"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    return code


class Nginx(Process):
    def __init__(self, locations, upstreams=""):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        super().__init__([tool("nginx", Source(debian="nginx")), "-e", "stderr", "-p", ".", "-c", "nginx.conf"])
        (self.folder / "nginx.conf").write_text(_CONFIGURATION % (upstreams, self.port, locations))

    def is_ready(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def has_answered(self, request, code):
        """`request` is a pattern for the start of a request line."""
        return re.search(f'"{request}[^"]*" {code} ', (self.folder / "access.log").read_text())
