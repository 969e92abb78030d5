#!/usr/bin/env python3
"""Stands in for the program x64sc. Appends {"pid", "arguments"} as a line of JSON to $STAND_IN_LOG, if that is set.

$STAND_IN_VERSION chooses the VICE; 3.7.1 knows no MCP options.
"""

import contextlib
import json
import os
import sys
import threading
from pathlib import Path

sys.dont_write_bytecode = True
sys.path[0] = str(Path(__file__).resolve().parents[1])

from stand_ins.faults import LOOPBACK  # noqa: E402
from stand_ins.vice_binary import ViceBinary  # noqa: E402
from stand_ins.vice_mcp import ViceMcp  # noqa: E402

SWITCHES = ("-binarymonitor", "-mcpserver", "-warp", "-default", "+sound", "+saveres", "+confirmonexit", "-console")
DEFAULTS = {"-binarymonitoraddress": "", "-mcpserverport": "", "-mcpserverhost": LOOPBACK, "-sounddev": ""}


def refuse(message):
    print(message, file=sys.stderr)
    sys.exit(255)


def parse(arguments, has_mcp):
    options, words = dict(DEFAULTS), iter(arguments)
    for word in words:
        if word not in (*SWITCHES, *DEFAULTS) or (word.startswith("-mcp") and not has_mcp):
            refuse(f"Unknown option '{word}'.")
        options[word] = word in SWITCHES or next(words, None) or refuse(f"Option '{word}' needs a value.")
    return options


def loopback_port(address):
    host, _, port = address.removeprefix("ip4://").partition(":")
    if host != LOOPBACK or not port.isdigit():
        refuse(f"The stand-in listens only on {LOOPBACK}, at a given port, not on '{address}'.")
    return int(port)


def main(arguments):
    if log := os.environ.get("STAND_IN_LOG"):
        with open(log, "a", encoding="utf-8") as file:
            print(json.dumps({"pid": os.getpid(), "arguments": arguments}), file=file)
    version = os.environ.get("STAND_IN_VERSION", "3.10")
    options = parse(arguments, has_mcp=version == "3.10")
    has_quit = threading.Event()
    with contextlib.ExitStack() as servers:
        if "-binarymonitor" in options:
            port = loopback_port(options["-binarymonitoraddress"])
            has_quit = servers.enter_context(ViceBinary(version, port=port, booted=False)).has_quit
        if "-mcpserver" in options:
            port = loopback_port(f"{options['-mcpserverhost']}:{options['-mcpserverport']}")
            settings = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
            server = ViceMcp(settings / "vice" / "mcp_snapshots", port=port, booted=False)
            server.resources["WarpMode"] = int("-warp" in options)
            servers.enter_context(server)
        has_quit.wait()


if __name__ == "__main__":
    main(sys.argv[1:])
