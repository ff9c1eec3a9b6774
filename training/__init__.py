"""PyTorch models, their training data, export to ONNX, and evaluation."""
