#!/usr/bin/env python3
"""Fails unless libpfm4 can encode each event for a processor: libpfm_accepts.py PMU [EVENT...]"""
import ctypes
import os
import sys

USER_LEVEL = 8

os.environ["LIBPFM_FORCE_PMU"] = sys.argv[1]
libpfm = ctypes.CDLL("libpfm.so.4")
if libpfm.pfm_initialize():
    sys.exit(f"libpfm4 does not know {sys.argv[1]}")
for event in sys.argv[2:] or ["INST_RETIRED"]:
    codes, count = ctypes.c_void_p(), ctypes.c_int()
    if libpfm.pfm_get_event_encoding(event.encode(), USER_LEVEL, None, None, ctypes.byref(codes), ctypes.byref(count)):
        sys.exit(f"libpfm4 refuses {event} on {sys.argv[1]}")
