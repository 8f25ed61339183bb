"""The expert of release 1.0, to measure today's against: `skyjo arena expert trainer.earlier:expert`."""

from pathlib import Path

from skyjo.bots.expert.evaluation import most_valued_move
from skyjo.bots.expert.network import Network
from skyjo.engine import Move, Phase, View

_NETWORK = Network(Path(__file__).with_name("weights-1.0.bin").read_bytes())


def expert(view: View) -> Move:
    return view.legal_moves[0] if view.table.phase is Phase.OPENING else most_valued_move(view, _NETWORK)
