"""The one failure that the engine expects. Imports no torch."""


class EngineError(Exception):
    """Its message is for the owner of the dataset: the cause, and what to do next."""
