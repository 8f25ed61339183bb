"""How the long-running processes collect their garbage."""

import gc


def keep_pauses_short() -> None:
    """Call it once the process has started up.

    grpc.aio leaves a few cycles a call. Young objects are searched often, so that a pause takes about a millisecond
    and stays out of the latency's tail. Old ones are searched seldom, which keeps thousands of streams cheap.
    """
    gc.freeze()
    gc.set_threshold(2000, 50, 50)
