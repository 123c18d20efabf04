"""The records in tests/releases/, which scripts/record-release wrote."""

import json

import pytest
from tools import ROOT

RECORDS = {path.parent.name: json.loads(path.read_text())
           for path in sorted((ROOT / "tests/releases").glob("*/record.json"))}


def each(part):
    """Runs a test for each line in this part of each record. Earlier records lack some parts."""
    return pytest.mark.parametrize("release, line", [(name, line) for name, record in RECORDS.items()
                                                     for line in record.get(part, [])])
