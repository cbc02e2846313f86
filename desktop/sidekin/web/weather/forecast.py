"""One day's forecast, in a sentence."""

from datetime import date
from typing import Annotated

from pydantic import Field, FiniteFloat

from sidekin.core.errors import SidekinError
from sidekin.home.accounts.brief import Place, Units
from sidekin.web.weather.service import Said, ask

CREDIT = "Weather data by Open-Meteo.com, CC BY 4.0"
CREDIT_ADDRESS = "https://open-meteo.com/"

# The part of WMO code table 4677 that Open-Meteo uses.
_SKIES = {
    0: "Clear",
    1: "Mostly clear",
    2: "Partly cloudy",
    3: "Overcast",
    45: "Fog",
    48: "Freezing fog",
    51: "Light drizzle",
    53: "Drizzle",
    55: "Heavy drizzle",
    56: "Light freezing drizzle",
    57: "Freezing drizzle",
    61: "Light rain",
    63: "Rain",
    65: "Heavy rain",
    66: "Light freezing rain",
    67: "Freezing rain",
    71: "Light snow",
    73: "Snow",
    75: "Heavy snow",
    77: "Snow grains",
    80: "Light showers",
    81: "Showers",
    82: "Violent showers",
    85: "Light snow showers",
    86: "Heavy snow showers",
    95: "Thunderstorms",
    96: "Thunderstorms with hail",
    99: "Thunderstorms with heavy hail",
}
_SNOWY = (71, 73, 75, 77, 85, 86)
# The service's names for the units of temperature and wind, and then the user's.
_UNITS = {
    "metric": ("celsius", "kmh", "°C", "km/h"),
    "imperial": ("fahrenheit", "mph", "°F", "mph"),
}

_OneValue = Annotated[tuple[FiniteFloat | None], Field(default=(None,))]
"""Null where the weather model for that place has none."""


class _Daily(Said):
    time: tuple[date]
    weather_code: _OneValue
    temperature_2m_min: _OneValue
    temperature_2m_max: _OneValue
    precipitation_probability_max: _OneValue
    wind_speed_10m_max: _OneValue


class _Forecast(Said):
    daily: _Daily


async def forecast(service: str, place: Place, units: Units, day: date) -> str:
    temperature_unit, wind_unit, degrees, speed = _UNITS[units]
    answer = await ask(
        service,
        _Forecast,
        latitude=round(place.latitude, 2),  # About a kilometre, which is as fine as a forecast.
        longitude=round(place.longitude, 2),
        daily=",".join(name for name in _Daily.model_fields if name != "time"),
        timezone="auto",
        start_date=day,
        end_date=day,
        temperature_unit=temperature_unit,
        wind_speed_unit=wind_unit,
    )
    daily = answer.daily
    (low,), (high,) = daily.temperature_2m_min, daily.temperature_2m_max
    if daily.time != (day,) or low is None or high is None:
        raise SidekinError("There is no forecast for that place today.")
    (code,), (chance,) = daily.weather_code, daily.precipitation_probability_max
    (wind,) = daily.wind_speed_10m_max
    said = [
        code is not None and _SKIES.get(int(code)),
        f"{round(low)} to {round(high)} {degrees}",
        chance and f"{round(chance)}% chance of {'snow' if code in _SNOWY else 'rain'}",
        wind and f"wind up to {round(wind)} {speed}",
    ]
    return ", ".join(str(each) for each in said if each)
