import pytest

from sidekin.models.protocol import TextChunk
from sidekin.models.thinking import Retraction, ThinkingSplitter


@pytest.mark.parametrize(
    ("raw", "reasoning", "answer"),
    [
        ("<think>hm</think>\n\nYes.", "hm", "Yes."),
        ("\n <thinking>a < b</thinking>Yes.", "a < b", "Yes."),
        ("hm, so</think> Yes.", "hm, so", "Yes."),
        ("<think>never ends", "never ends", ""),
        ("<think></think>", "", ""),
        ("1 < 2 and <b>bold</b> <", "", "1 < 2 and <b>bold</b> <"),
        ("Use:\n\n    split('</think>')", "", "Use:\n\n    split('</think>')"),
        ("[THINK]hm[/THINK]Yes [1].", "hm", "Yes [1]."),
        ("<|channel>thought\nhm<channel|>Yes.", "\nhm", "Yes."),
        ("<|channel|>final<|message|>Yes.", "", "Yes."),
        ("<th", "", "<th"),
        ("Close it with `</think>`.", "", "Close it with `</think>`."),
        ("Write <think>x</think> so.", "", "Write <think>x</think> so."),
        ("<think>a</think>The tag is </think>.", "a", "The tag is </think>."),
    ],
)
def test_the_answer_is_clean_wherever_the_stream_is_split(raw, reasoning, answer):
    for chunks in [list(raw), *([raw[:cut], raw[cut:]] for cut in range(len(raw)))]:
        splitter, shown = ThinkingSplitter(), ""
        for piece in [
            piece for chunk in chunks for piece in splitter.feed(chunk)
        ] + splitter.finish():
            if isinstance(piece, Retraction):
                shown = ""
            elif isinstance(piece, TextChunk):
                shown += piece.text
        assert (splitter.reasoning, splitter.answer, shown) == (reasoning, answer, answer)
