#!/usr/bin/env python3
"""usage: ask_view.py ADDRESS METHOD TARGET [NAME:VALUE...]

Sends one request to the `travert view` that printed ADDRESS, and prints the status and the body.
TOKEN in TARGET stands for the address's token, and PORT in a header's value for its port.
"""

import http.client
import sys
import urllib.parse


def main() -> None:
    address, method, target, *headers = sys.argv[1:]
    parts = urllib.parse.urlsplit(address)
    token = urllib.parse.parse_qs(parts.query)["token"][0]
    pairs = (header.replace("PORT", str(parts.port)).split(":", 1) for header in headers)
    connection = http.client.HTTPConnection("127.0.0.1", parts.port, timeout=60)
    connection.request(method, target.replace("TOKEN", token), headers=dict(pairs))
    response = connection.getresponse()
    sys.stdout.buffer.write(b"%d\n%s" % (response.status, response.read()))


if __name__ == "__main__":
    main()
