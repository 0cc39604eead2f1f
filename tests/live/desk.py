"""The desk's keeping of a show, with no processes."""

import asyncio

from tests.rig.gl import write
from tests.show.small import FILES
from vitrail.live.autosave import Autosave
from vitrail.live.messages import Options
from vitrail.live.shows import Shows
from vitrail.settings import Settings
from vitrail.target import open_target


class Desk:
    """It resumes as `vitrail play` does. Its clock is `board.time[0]`."""

    def __init__(self, target, libraries=(), is_restart=False, **options):
        settings = Settings(libraries=tuple(libraries))
        self.autosave = Autosave(Options(settings, str(target), **options))
        resumed = self.autosave.recall(is_restart)
        opened = resumed.live if resumed else open_target(str(target), libraries)
        time = [resumed.state.now if resumed else 0.0]
        self.board = opened.board(lambda: time[0])
        self.board.time, self.get = time, self.board.get
        self.shows = Shows(self.board, opened, settings)
        if resumed:
            self.shows.resumed(resumed.on_disk, resumed.state.is_unsaved)

    def send(self, address, value=None):
        async def send_and_wait():
            self.board.set(address, value)
            await self.shows.finish()

        asyncio.run(send_and_wait())
        return self

    def edit(self, old, new):
        text = self.shows.path.read_text(encoding="utf-8")
        assert old in text
        self.shows.path.write_text(text.replace(old, new, 1), encoding="utf-8")
        asyncio.run(self.shows.reload())

    def lose_power(self):
        asyncio.run(self.autosave.write(self.board, self.shows))
        self.autosave.lock.close()

    def reopened(self):
        """The saved show, as another start with no options opens it."""
        opened = open_target(str(self.shows.path))
        assert not opened.document.problems
        return opened.board(float)


def desk_of(folder, text, **more):
    write(folder, {**FILES, "show.toml": text})
    return Desk(folder / "show.toml", **more)
