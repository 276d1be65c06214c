# The Python of the tests and linters. ".ci/run install" builds it, and the tests find it by themselves.
channels: [conda-forge]
dependencies:
  - python=3.12
  - gymnasium>=1.2
  - llvm-tools=22 # reads the NEON kernels; internal/simd/llvm_test.go names the version too
  - mypy=1.20
  - numpy>=2
  - onnx>=1.21
  - onnxruntime>=1.24
  - pip
  - pytest
  - pytorch-cpu>=2.7
  - ruff=0.16
  - safetensors
  - setuptools<81 # the tensorboard program imports pkg_resources
  - tensorboard>=2.20
