"""How the book spells the study's names."""

PROTOCOLS = {"paper": "Paper's protocol", "strict": "Strict protocol"}
DEEP_MODELS = {
    "inception_v3": "Inception-V3",
    "resnet18": "ResNet-18",
    "xception": "Xception",
    "mobilenet": "MobileNet",
    "densenet121": "DenseNet-121",
}
SEARCHES = {
    "greedy": "Algorithm 1",
    "refined": "Refined",
    "hierarchical": "Hierarchical",
    "spectral": "Spectral",
}
SCORE = "Average precision, %"
