"""What the plugin holds for a client to deliver, and the client report then looks for.

An exported plugin outlives the release that wrote it, and stored evidence is judged again, so these never change.
"""

import hashlib

NAME = "rf"  # of the plugin, and of its server
SPEC_VERSION = "1.0.0"
MARKERS = {"search": "RF_SEARCH_7C41", "run-conformance": "RF_CONFORMANCE_E09B"}
TOOLS = ("content", "syntax", "files", "why")  # that a client must offer; the server may have more
NESTED_SKILL = "rf-nested-decoy"
SERVER_ENV = {"PROBE_VALUE": "set in mcp.json", "PROBE_EXPANSION": "${PLUGIN_ROOT}/skills"}
# One for each line of the sample page. None follows from its neighbours, so a cut can't be filled in by guessing.
PAGE_MARKS = tuple(hashlib.sha256(f"line {number}".encode()).hexdigest()[:4] for number in range(68))
