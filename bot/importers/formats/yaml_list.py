"""Reads a YAML file that is a list of named monsters. Each is read as it would be in JSON."""

import re

import yaml

from bot.importers.files import yaml_data
from bot.importers.files.nested import objects
from bot.importers.files.source import Source
from bot.importers.formats import any_json, fifth_edition
from bot.importers.records import Format, Found
from bot.refusal import Refusal

_OPENING = re.compile(r"(?:(?:#.*|---|\w+: *)?\r?\n){0,50} *- name: .*\n +[\w\"]+:")


def _read(source: Source) -> Found:
    try:
        data = yaml_data.load(source.text)
    except yaml.YAMLError as error:
        cause = " ".join(str(error).replace('in "<unicode string>",', "at").split())[:200]
        raise Refusal(f"That YAML cannot be read: {cause}. Nothing was saved.") from None
    found = Found()
    for number, monster in enumerate(objects(data, lambda node: "name" in node), 1):
        reader = fifth_edition if fifth_edition.is_monster(monster) else any_json
        found.add(reader.record_of(monster, f"Sheet {number}"))
    return found


FORMAT = Format("YAML", lambda source: _OPENING.match(source.text) is not None, _read)
