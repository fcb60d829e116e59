"""Runs inside Yoyodyne, and times its predicting without its start-up and loading."""

import time

from lightning.pytorch.callbacks import Callback


class Stopwatch(Callback):
    def on_predict_start(self, *_: object) -> None:
        self.started = time.perf_counter(), time.process_time()

    def on_predict_end(self, *_: object) -> None:
        print(time.perf_counter() - self.started[0], time.process_time() - self.started[1])
