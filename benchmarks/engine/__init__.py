"""The figures of docs/benchmarks-training.md. Run each as `python -m benchmarks.engine.NAME`."""
