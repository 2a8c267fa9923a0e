#!/usr/bin/env python3
"""Encodes a protobuf message, from standard input to standard output.

  1:7  1:-7   a varint        1:2.5      a double     1{ ... }   a message
  1=7         a fixed64       1:"text"   text         1z{ ... }  a message, deflated
"""

import re
import struct
import sys
import zlib

TOKEN = re.compile(r'#.*|\}|(\d+)(z?\{|[:=])((?<!\{)(?:"[^"]*"|[-.e\d]+))?|(\S)')


def varint(number: int) -> bytes:
    number %= 1 << 64
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def sized(number: int, content: bytes | bytearray) -> bytes:
    return varint(number << 3 | 2) + varint(len(content)) + content


def scalar(number: int, mark: str, text: str) -> bytes:
    if text.startswith('"'):
        return sized(number, text[1:-1].encode())
    if mark == "=":
        return varint(number << 3 | 1) + struct.pack("<Q", int(text))
    if "." in text:
        return varint(number << 3 | 1) + struct.pack("<d", float(text))
    return varint(number << 3) + varint(int(text))


def encode(source: str) -> bytearray:
    messages = [(0, "", bytearray())]
    for token in TOKEN.finditer(source):
        if token[4]:
            raise SystemExit(f"unexpected {token[4]} at {token.start()}")
        if token[0] == "}":
            number, mark, content = messages.pop()
            messages[-1][2].extend(sized(number, zlib.compress(content) if mark == "z{" else content))
        elif token[3]:
            messages[-1][2].extend(scalar(int(token[1]), token[2], token[3]))
        elif token[1]:
            messages.append((int(token[1]), token[2], bytearray()))
    (whole,) = messages
    return whole[2]


if __name__ == "__main__":
    sys.stdout.buffer.write(encode(sys.stdin.read()))
