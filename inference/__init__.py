"""Text in, values out: the ONNX models, and rules checked against facts."""
