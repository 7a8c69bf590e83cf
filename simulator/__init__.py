"""Simulate callers, a noisy recogniser and a dialogue strategy."""

import lazy_loader

# __init__.pyi lists the names. Each is imported on first use, so that commands start at once.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
