"""What the console needs of the running show."""

from typing import Protocol

from vitrail.control.osc import OscServer
from vitrail.control.traffic import Traffic
from vitrail.settings import Settings
from vitrail.show.board import Board


class Desk(Protocol):
    board: Board
    settings: Settings
    traffic: Traffic
    osc: OscServer
