"""Stands in for Open-Meteo's forecast and geocoding services, as their published APIs have them.

It is a `SiteServer` too, so it also serves feeds.
"""

import json
from datetime import date
from urllib.parse import parse_qsl, urlsplit

from sidekin.home.accounts.brief import BriefOptions, Place
from tests.support.site_server import Reply, SiteServer

BERLIN = Place(name="Berlin, Land Berlin, Germany", latitude=52.52437, longitude=13.41053)
_FIELDS = ("name", "latitude", "longitude", "admin1", "admin2", "country")
_PLACES = [
    ("Berlin", 52.52437, 13.41053, "Land Berlin", "", "Germany"),
    ("Portland", 45.52345, -122.67621, "Oregon", "Multnomah", "United States"),
    ("Portland", 43.65737, -70.2589, "Maine", "Cumberland", "United States"),
    ("Newton", 53.1, -2.1, "England", "Cheshire", "United Kingdom"),
    ("Newton", 52.1, 0.1, "England", "Cambridgeshire", "United Kingdom"),
    ("Greenwich", 51.47785, 0, "England", "", "United Kingdom"),
    ("São Paulo", -23.5475, -46.63611, "São Paulo", "", "Brazil"),
]
_TOO_MANY = "Minutely API request limit exceeded. Please try again in one minute."


class WeatherServer(SiteServer):
    def __init__(self):
        super().__init__()
        self.is_over_limit = False
        self.daily = {
            "weather_code": 61,
            "temperature_2m_min": -0.4,
            "temperature_2m_max": 6.6,
            "precipitation_probability_max": 80,
            "wind_speed_10m_max": 24.1,
        }

    def options(self, **changes):
        addresses = {
            "forecast_address": f"{self.url}/v1/forecast",
            "geocoding_address": f"{self.url}/v1/search",
        }
        return BriefOptions(**addresses | changes)

    def asked(self, path):
        targets = map(urlsplit, self.paths)
        return [dict(parse_qsl(each.query)) for each in targets if each.path == path]

    def answer(self, target):
        parts = urlsplit(target)
        service = {"/v1/forecast": self._forecast, "/v1/search": self._search}.get(parts.path)
        if not service or parts.path in self.replies:
            return super().answer(target)
        if self.is_over_limit:
            return _json({"error": True, "reason": _TOO_MANY}, 429)
        try:
            return _json(service(dict(parse_qsl(parts.query))) | {"generationtime_ms": 0.1})
        except (KeyError, ValueError) as error:
            return _json({"error": True, "reason": f"Invalid parameter: {error}"}, 400)

    def _forecast(self, query):
        latitude, longitude = float(query["latitude"]), float(query["longitude"])
        if abs(latitude) > 90 or abs(longitude) > 180:
            raise ValueError("latitude or longitude")
        first, last = (date.fromisoformat(query[name]) for name in ("start_date", "end_date"))
        days = [str(date.fromordinal(n)) for n in range(first.toordinal(), last.toordinal() + 1)]
        degrees = {"celsius": (1, 0), "fahrenheit": (1.8, 32)}
        speeds = {"kmh": 1, "mph": 0.6214, "ms": 0.2778, "kn": 0.54}
        conversions = {
            "temperature": degrees[query.get("temperature_unit", "celsius")],
            "wind": (speeds[query.get("wind_speed_unit", "kmh")], 0),
        }
        daily = {"time": days}
        for name in query["daily"].split(","):
            value, (factor, offset) = self.daily[name], conversions.get(name.split("_")[0], (1, 0))
            daily[name] = [None if value is None else round(value * factor + offset, 1)] * len(days)
        return {"latitude": latitude, "longitude": longitude, "timezone": "GMT", "daily": daily}

    def _search(self, query):
        """Empty and zero values are left out, and so is `results` when there are none."""
        name, area, *_ = (each.strip().casefold() for each in f"{query['name']},".split(","))
        if not 1 <= (count := int(query.get("count", 10))) <= 100:
            raise ValueError("count")
        results = [
            {key: value for key, value in zip(_FIELDS, place, strict=True) if value}
            for place in _PLACES
            if (place[0].casefold().startswith(name) and len(name) > 2)
            and area in ("", place[3].casefold(), place[5].casefold())
        ]
        return {"results": results[:count]} if results else {}


def _json(body, status=200):
    return Reply(json.dumps(body).encode(), status, {"Content-Type": "application/json"})
