"""The published schema, judged by ajv."""

import json
import os
import subprocess

from harness import ROOT, Case

VALIDATE = """
const Ajv = require("ajv");
const {schema, documents} = JSON.parse(require("fs").readFileSync(0, "utf8"));
const validate = new Ajv({strictTypes: false, formats: {uri: /:/}}).compile(schema);
console.log(JSON.stringify(documents.map((document) => validate(document))));
"""

# The other bad files are wrong in ways that only the program or the raw text can show.
WRONG_IN_FORM = {"bad-mistyped-key.test.json", "bad-value-range.test.json"}


def are_valid(documents, path=ROOT / "schema/scenario.schema.json"):
    schema = json.loads(path.read_text())
    environment = {**os.environ, "NODE_PATH": os.environ.get("NODE_PATH", "") + os.pathsep + "/usr/share/nodejs"}
    request = json.dumps({"schema": schema, "documents": documents})
    return json.loads(subprocess.check_output(["node", "-e", VALIDATE], input=request, text=True, env=environment))


class Schema(Case):
    def test_it_judges_the_conformance_files_as_test65_does(self):
        paths = sorted((ROOT / "tests/conformance/json").rglob("*.test.json"))
        verdicts = are_valid([json.loads(path.read_text(encoding="utf-8-sig")) for path in paths])
        self.assertGreater(len(paths), 45)
        self.assertEqual({path.name for path, valid in zip(paths, verdicts, strict=True) if not valid}, WRONG_IN_FORM)

    def test_it_refuses_what_would_check_nothing(self):
        tests = [
            {"expect": {}},
            {"expected": {"register": {"A": {"value": {}}}}},
            {"expected": {"register": {"Q": {"value": 1}}}},
            {"expected": {"memory": [{"label": "x"}]}},
            {"expected": {"memory": [{"address": 1, "offset": 1, "value": 1}]}},
            {"setup": {"memory": [{"label": "x", "value": "$1G"}]}},
        ]
        scenarios = [{"target": {"start": {"label": "x"}}, "testCases": {"t": test}} for test in [{}, *tests]]
        self.assertEqual(are_valid(scenarios), [True] + [False] * len(tests))
