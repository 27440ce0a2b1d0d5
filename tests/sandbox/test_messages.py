"""Whatever line comes out of a sandbox gives a message of a known type, or ValueError."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.grading.sandbox import messages

SCALARS = st.none() | st.booleans() | st.integers(-(2**128), 2**128) | st.text()
DATA = st.recursive(
    SCALARS | st.floats(allow_nan=False),
    lambda parts: st.lists(parts) | st.dictionaries(st.text(), parts),
    max_leaves=8,
)
MESSAGES = st.one_of(
    st.builds(messages.RunStatement, st.text(), st.text(), st.integers(1, 9999)),
    st.builds(messages.RunCases, st.text(), st.lists(DATA), st.floats(0, 9)),
    st.builds(messages.Reports, st.lists(DATA)),
    st.builds(messages.Report, st.dictionaries(st.text(), DATA)),
    st.builds(messages.Returned, DATA, st.lists(DATA)),
    st.builds(messages.Raised, st.lists(DATA), st.text()),
)


@given(MESSAGES)
def test_a_message_is_one_line_and_comes_back_the_same(message):
    line = messages.to_line(message)
    assert line.index(b"\n") == len(line) - 1
    assert messages.from_line(line) == message


@given(
    st.binary()
    | DATA.map(lambda data: json.dumps(["Raised", {"ancestry": [], "message": data}]).encode())
)
def test_any_line_gives_a_sound_message_or_an_error(line):
    with suppress(ValueError):
        assert isinstance(messages.from_line(line).message, str)


@pytest.mark.parametrize(
    "line",
    [
        b'["Pickle", {}]',
        b'["Raised", {}]',
        b'["Raised", {"ancestry": [], "message": "x", "more": 1}]',
        b'["Found", {"values": "f"}]',
        b'[["Raised"], {"error": "x"}]',
        b'["Returned", {"changed": [], "value": ' + b"9" * 400 + b"}]",
        b"[" * 100_000,
        b"7",
    ],
    ids=lambda line: line[:24].decode(),
)
def test_what_is_no_message_is_refused(line):
    with pytest.raises(ValueError):
        messages.from_line(line)
