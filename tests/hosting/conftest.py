import pytest

from tests.stand_in.server import StandIn


@pytest.fixture
async def discord(tmp_path, database_url):
    async with StandIn(tmp_path, database_url) as stand_in:
        yield stand_in
