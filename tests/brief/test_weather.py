"""Places and forecasts, against a stand-in for Open-Meteo."""

from datetime import date

import pytest

from sidekin.core.errors import SidekinError
from sidekin.web.weather.forecast import forecast
from sidekin.web.weather.places import find_places
from tests.support.weather_server import BERLIN

MONDAY = date(2027, 1, 4)


async def today(web, units="metric"):
    return await forecast(web.options().forecast_address, BERLIN, units, MONDAY)


async def places(web, typed):
    return await find_places(web.options().geocoding_address, typed)


async def test_a_forecast_is_in_words_and_in_the_users_units(web):
    assert await today(web) == "Light rain, 0 to 7 °C, 80% chance of rain, wind up to 24 km/h"
    assert await today(web, "imperial") == (
        "Light rain, 31 to 44 °F, 80% chance of rain, wind up to 15 mph"
    )
    asked = web.asked("/v1/forecast")[0]
    assert (asked["latitude"], asked["longitude"]) == ("52.52", "13.41")
    web.daily |= {"weather_code": 75, "wind_speed_10m_max": None}
    assert await today(web) == "Heavy snow, 0 to 7 °C, 80% chance of snow"
    web.daily |= {"weather_code": 42, "precipitation_probability_max": None}
    assert await today(web) == "0 to 7 °C"


async def test_no_forecast_is_made_up(web):
    web.daily["temperature_2m_max"] = None
    with pytest.raises(SidekinError, match="no forecast"):
        await today(web)
    web.is_over_limit = True
    with pytest.raises(SidekinError, match="too many requests"):
        await today(web)
    yesterday = '"time": ["2027-01-03"], "temperature_2m_min": [1], "temperature_2m_max": [2]'
    for body in ("<html>Sign in to the Wi-Fi</html>", '{"error": true}', '{"daily": {"time": []}}'):
        web.page("/v1/forecast", body)
        with pytest.raises(SidekinError, match="cannot be read"):
            await today(web)
    web.page("/v1/forecast", '{"daily": {' + yesterday + "}}")
    with pytest.raises(SidekinError, match="no forecast"):
        await today(web)


async def test_places_are_found_as_people_write_them(web):
    async def names(typed):
        return [place.name for place in await places(web, typed)]

    assert await places(web, " berlin ") == [BERLIN]
    assert await names("Portland, Maine") == ["Portland, Maine, United States"]
    assert len(await names("Portland, the rainy one")) == 2
    assert await names("são paulo") == ["São Paulo, Brazil"]
    assert await names("Newton") == [
        "Newton, England, United Kingdom",
        "Newton, Cambridgeshire, England, United Kingdom",
    ]
    assert (await places(web, "Greenwich"))[0].longitude == 0


async def test_a_name_stays_a_name(web):
    with pytest.raises(SidekinError, match="No place named"):
        await places(web, "Ber&count=1#x")
    assert web.asked("/v1/search") == [{"name": "Ber&count=1#x", "count": "10"}]
    for typed in ("", "B", "B" * 500):
        with pytest.raises(SidekinError, match="Enter the name"):
            await places(web, typed)
    assert len(web.requests) == 1


async def test_a_service_elsewhere_must_use_https(web, monkeypatch):
    monkeypatch.setattr("sidekin.web.weather.service.is_loopback", lambda host: False)
    with pytest.raises(SidekinError, match="must use https"):
        await today(web)
    assert not web.requests
