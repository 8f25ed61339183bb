"""The image's health check: exits 0 if the server in this container answers /healthz."""

import os
import ssl
import sys
from http.client import HTTPConnection, HTTPSConnection

port = int(os.environ.get("SKYJO_HTTP_PORT", "").strip() or "8080")
connection = HTTPConnection("127.0.0.1", port, timeout=4)
if os.environ.get("SKYJO_TLS_CERT", "").strip():
    # The certificate is for a public name, and nothing secret is sent.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    connection = HTTPSConnection("127.0.0.1", port, timeout=4, context=context)
try:
    connection.request("GET", "/healthz")
    sys.exit(connection.getresponse().status != 200)
except OSError as error:
    sys.exit(f"The server does not answer on port {port}: {error}")
