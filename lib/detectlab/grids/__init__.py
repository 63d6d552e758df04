"""Part I: process telemetry, grids, their orders, and the CNNs that read them."""

import os

import lazy_loader

# TensorFlow leaves oneDNN off on many processors; with it, LeNet-5 trains three times as fast.
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

# The public names are in __init__.pyi. Ordering a matrix should not wait for TensorFlow.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
