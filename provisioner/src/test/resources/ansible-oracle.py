"""Runs ansible-inventory once for each JSON list of arguments on stdin, and answers with one JSON line.

Ansible keeps global state, so each run is a fork; importing it once beforehand is what makes that cheap.
"""
import contextlib
import io
import json
import os
import sys

from ansible.cli.inventory import InventoryCLI
from ansible.plugins.loader import inventory_loader, vars_loader

for plugin in ("yaml", "ini"):
    inventory_loader.get(plugin)
vars_loader.get("host_group_vars")

for request in sys.stdin:
    if os.fork() == 0:
        output = io.StringIO()
        error = ""
        try:
            with contextlib.redirect_stdout(output):
                InventoryCLI(["ansible-inventory"] + json.loads(request)).run()
        except SystemExit as end:
            error = f"exit {end.code}" if end.code else ""
        except Exception as fault:
            error = repr(fault)
        print(json.dumps({"output": output.getvalue(), "error": error}), flush=True)
        os._exit(0)
    os.wait()
