from collections import namedtuple

from hypothesis import given
from hypothesis import strategies as st

from gh_core.streams import ObservationStreams, Stream

Sample = namedtuple("Sample", "stamp")


@given(st.lists(st.integers(0, 50)), st.integers(-1, 51))
def test_a_tick_gets_the_newest_sample_that_is_not_from_the_future(stamps, tick):
    stream = Stream()
    for stamp in stamps:
        stream.add(Sample(stamp))
    assert stream.at(tick) == max((Sample(stamp) for stamp in stamps if stamp <= tick), default=None)
    assert stream.after(tick) == min((Sample(stamp) for stamp in stamps if stamp > tick), default=None)


def test_a_late_sample_does_not_push_out_a_newer_one():
    stream = Stream(capacity=2)
    for stamp in (5, 6, 1):
        stream.add(Sample(stamp))
    assert stream.samples == [Sample(5), Sample(6)]


def test_there_is_no_observation_until_every_stream_has_begun():
    streams = ObservationStreams()
    streams.joints.add(Sample(1))
    assert streams.at(2) is None
