"""Questions about dates and times, answered from the calendar and the time zone database."""

import re
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from sidekin.arithmetic.clocks import PLACE, read_time, read_zone, spell_out_offsets
from sidekin.arithmetic.days import read_day
from sidekin.arithmetic.intervals import write_interval
from sidekin.arithmetic.moments import UNITS, Moment, Span, on_the_clock, shift
from sidekin.arithmetic.scanner import Scanner
from sidekin.arithmetic.spans import UNIT, read_span, unit_named
from sidekin.arithmetic.wording import tidy, with_notes
from sidekin.core.errors import SidekinError

LONGEST_QUESTION = 300

_WHICH_DAY = (
    r"(?:the )?(?:what |which )?(?:weekday|day of (?:the )?week|(?<=what |hich )(?:day|date))"
    r"(?: (?:of|for|is it|is|was it|was|will it be))?(?: on)?"
)
_UNTIL = "until|till|to"


def calculate_date(expression: str, now: datetime) -> str:
    """`now` is aware, and in the user's zone."""
    text = tidy(expression)
    if len(text) > LONGEST_QUESTION:
        raise SidekinError(f"That is over {LONGEST_QUESTION} characters. Work it out in parts.")
    if re.search(r"- ?\(", text):
        raise SidekinError("Leave out the brackets. Dates are worked from left to right.")
    # Other brackets and quotes change nothing: weekday("2027-03-01") will do.
    bare = " ".join(text.translate(str.maketrans('()"', "   ")).split()).removesuffix(".")
    question = _Question(spell_out_offsets(bare), now.replace(second=0, microsecond=0))
    try:
        return with_notes(question.answer(), question.notes)
    except (OverflowError, ValueError):
        raise SidekinError("That date is outside the years 1 to 9999.") from None


class _Question:
    def __init__(self, text: str, now: datetime) -> None:
        self.notes: list[str] = []
        self._scanner = Scanner(text)
        self._now = Moment(now, has_time=True)

    def answer(self) -> str:
        answer = self._interval() or self._starting_with_a_moment()
        if self._scanner.rest:
            raise self._not_understood()
        return answer

    def _interval(self) -> str | None:
        """Such as "days until A", "weeks since A" and "between A and B"."""
        match = self._scanner.take(
            rf"(?:(?:how many |(?:the )?number of )?(?P<unit>{UNIT}) |how long |time |difference )?"
            rf"(?:are there |is it |left )?(?P<word>{_UNTIL}|since|between|from)"
        )
        if not match:
            return None
        unit = unit_named(match["unit"]) if match["unit"] else ""
        if match["word"] in ("between", "from"):
            start = self._moment()
            if not self._scanner.take(f"and|{_UNTIL}"):
                raise self._not_understood()
            end = self._moment(start, lean=1)
            if match["word"] == "between" and end.at.astimezone(UTC) < start.at.astimezone(UTC):
                start, end = end, start
            return self._length(start, end, unit)
        lean = -1 if match["word"] == "since" else 1
        other = self._moment(self._now, lean)
        by_the_clock = UNITS[unit][0] == "seconds" if unit else other.has_time
        here = self._now if by_the_clock else self._on(self._now.at.date())
        start, end = (here, other) if lean == 1 else (other, here)
        return self._length(start, end, unit)

    def _starting_with_a_moment(self) -> str:
        self._scanner.take(_WHICH_DAY)
        moment = self._moment()
        if self._scanner.take("-|minus"):
            return self._length(self._moment(), moment, "")
        before = self._scanner.rest
        if self._scanner.take("in|to") and (zone := read_zone(self._scanner, self._now.at.tzinfo)):
            if moment.has_time:
                return f"{moment} is {Moment(moment.at.astimezone(zone), has_time=True)}"
            raise SidekinError("Give a time of day to convert, or use now.")
        self._scanner.rest = before
        if self._scanner.take(_UNTIL):
            return self._length(moment, self._moment(moment, lean=1), "")
        return str(moment)

    def _length(self, start: Moment, end: Moment, unit: str) -> str:
        if match := self._scanner.take(rf"in ({UNIT})"):
            unit = unit_named(match[1])
        return write_interval(start, end, unit, self.notes)

    def _moment(self, near: Moment | None = None, lean: int = 0) -> Moment:
        """A starting point with any spans added to it. See `read_day` for `near` and `lean`."""
        is_ahead = self._scanner.take(r"in|\+")
        if span := read_span(self._scanner):
            if word := self._scanner.take("from|after|before"):
                start = self._moment(near, lean)
            else:
                word = is_ahead or self._scanner.take("ago|later")
                start = self._now if span.seconds else self._on(self._now.at.date())
            if not word:
                raise self._not_understood()
            moment = self._shift(start, span, -1 if word[0] in ("before", "ago") else 1)
        elif anchor := self._anchor(near, lean):
            moment = anchor
        else:
            raise self._not_understood()
        while True:
            before = self._scanner.rest
            sign = self._scanner.take(r"[+-]|plus|minus")
            if not sign or not (span := read_span(self._scanner)):
                self._scanner.rest = before
                return moment
            moment = self._shift(moment, span, 1 if sign[0] in ("+", "plus") else -1)

    def _shift(self, moment: Moment, span: Span, sign: int) -> Moment:
        if span.seconds and not moment.has_time:
            self.notes.append("counted from midnight")
        return shift(moment, span, sign, self.notes)

    def _anchor(self, near: Moment | None, lean: int) -> Moment | None:
        """Now, or a day and a time in either order, or just one of them."""
        scanner = self._scanner
        if scanner.take(r"(?:right )?now|what time is it|(?:the )?(?:current )?time(?: now)?"):
            return self._now
        clock = read_time(scanner)
        zone = self._zone() if clock else None
        scanner.take("on")
        today = self._now.at.astimezone(zone or self._now.at.tzinfo).date()
        day = read_day(scanner, today, near.at.date() if near else today, lean)
        if day and not clock:
            scanner.take(",")
            clock = read_time(scanner)
        if not clock:
            return self._on(day) if day else None
        zone = zone or self._zone() or self._now.at.tzinfo
        if day is None:
            day = (near or self._now).at.astimezone(zone).date()
            # From 22:00 to 06:00 runs overnight.
            ahead = datetime.combine(day, clock, zone) - (near or self._now).at
            if ahead.total_seconds() * lean < 0:
                day += timedelta(days=lean)
        return Moment(on_the_clock(datetime.combine(day, clock, zone), self.notes), has_time=True)

    def _zone(self) -> tzinfo | None:
        """The zone that the time just read is in. A last "in Tokyo" is where to convert it to."""
        self._scanner.take(rf"in(?= {PLACE}(?: time)? (?:in|to) )")
        return read_zone(self._scanner, self._now.at.tzinfo)

    def _on(self, day: date) -> Moment:
        return Moment(datetime.combine(day, time(), self._now.at.tzinfo))

    def _not_understood(self) -> SidekinError:
        rest = self._scanner.rest[:30]
        problem = f"“{rest}” is unclear" if rest.isprintable() and rest else "That is unclear"
        return SidekinError(
            f"{problem}. Write it like today + 90 days, days until 2027-12-25 "
            "or 15:00 London in Tokyo."
        )
