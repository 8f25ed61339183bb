"""How the long-running processes collect their garbage."""

import gc


def keep_pauses_short() -> None:
    """Call it once the process has started up.

    grpc.aio leaves a few cycles a call. Young objects are searched often, so that a pause takes about a millisecond
    and stays out of the latency's tail. Old ones, such as what a stream leaves, wait a hundred times as long.
    """
    gc.freeze()
    gc.set_threshold(2000, 10, 10)
