"""What the models have cost, for the usage page and `sidekin usage`."""

from dataclasses import dataclass
from datetime import date, timedelta

from sidekin.agent.services import Services
from sidekin.core.usage import Usage
from sidekin.schedule.routines import daily_cap, profile_for
from sidekin.store.usage import CHAT, Spent


@dataclass(frozen=True)
class Total:
    name: str
    """A day in ISO form, a model or a job."""
    usage: Usage
    background_tokens: int
    calls: int

    @property
    def tokens(self) -> int:
        return self.usage.tokens


@dataclass(frozen=True)
class Spending:
    by_day: list[Total]
    """Every day up to today, idle ones too."""
    by_model: list[Total]
    by_job: list[Total]
    """These two have the largest first."""
    cap: int
    """For the model that does background work. Zero is none."""
    towards_cap: int


def spending(services: Services, days: int) -> Spending:
    today, settings = services.records.now().date(), services.settings.read()
    dates: list[date] = [today - timedelta(days=back) for back in reversed(range(days))]
    by_day: dict[str, list[Spent]] = {day.isoformat(): [] for day in dates}
    by_model: dict[str, list[Spent]] = {}
    by_job: dict[str, list[Spent]] = {}
    for row in services.usage.between(dates[0], today):
        by_day[row.day.isoformat()].append(row)
        by_model.setdefault(row.profile, []).append(row)
        by_job.setdefault(row.purpose.id, []).append(row)
    models = [_total(name, rows) for name, rows in by_model.items()]
    jobs = [_total(rows[-1].purpose.title, rows) for rows in by_job.values()]
    profile = profile_for(settings)
    is_remote = bool(profile and not profile.on_this_machine)
    return Spending(
        [_total(day, rows) for day, rows in by_day.items()],
        sorted(models, key=lambda total: -total.tokens),
        sorted(jobs, key=lambda total: -total.tokens),
        daily_cap(settings.schedule, profile) if profile else 0,
        services.usage.background_tokens(today, remote=is_remote),
    )


def _total(name: str, rows: list[Spent]) -> Total:
    background = sum(row.usage.tokens for row in rows if row.purpose.id != CHAT.id)
    calls = sum(row.calls for row in rows)
    return Total(name, sum((row.usage for row in rows), Usage()), background, calls)
