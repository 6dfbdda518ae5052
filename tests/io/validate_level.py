"""Usage: validate_level.py SCHEMA FILE...   prints "valid" or "invalid" for each file"""

import json
import sys
from pathlib import Path

from jsonschema import Draft7Validator

schema, *files = (json.loads(Path(name).read_text("utf-8")) for name in sys.argv[1:])
Draft7Validator.check_schema(schema)
for file in files:
    print("valid" if Draft7Validator(schema).is_valid(file) else "invalid")
