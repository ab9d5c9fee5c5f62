"""The JSON that a component receives, and the messages that it sends."""

import base64
import json
import struct
from collections import namedtuple

import numpy as np
import pytest

from ui.shell import component, state

Point = namedtuple("Point", "x y")


def test_records_become_objects_and_non_finite_numbers_become_null():
    data = {"a": (Point(np.float64(1.5), np.inf), {"b": np.nan}), "c": [1, "é", True, None]}
    expected = r'{"a":[{"x":1.5,"y":null},{"b":null}],"c":[1,"\u00e9",true,null]}'
    assert component.write(data) == expected


def test_integer_array_is_delta_encoded_without_overflow():
    array = np.array([[5, 7], [-32_000, 32_000]], np.int16)
    assert component.as_json(array) == {"rises": [5, 2, -32_007, 64_000]}


@pytest.mark.parametrize(
    ("dtype", "key", "layout"),
    [("float32", "float32", "<2f"), ("float64", "float64", "<2d"), (">f8", "float64", "<2d")],
)
def test_float_array_is_little_endian_base64(dtype, key, layout):
    encoded = json.loads(component.write({"values": np.array([0.5, -np.inf], dtype)}))["values"]
    assert struct.unpack(layout, base64.b64decode(encoded[key])) == (0.5, -np.inf)


@pytest.mark.parametrize(("serial", "expected"), [(0, 0), (7, 7), (True, None), ("7", None)])
def test_request_serial_must_be_an_integer(serial, expected):
    assert component.serial({"serial": serial}) is expected


def test_message_must_be_an_object(session_state):
    session_state.update(valid={"message": {"a": 1}}, invalid={"message": [1]}, silent={})
    messages = [state.message(key) for key in ("valid", "invalid", "silent", "unmounted")]
    assert messages == [{"a": 1}, {}, {}, {}]
