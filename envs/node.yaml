channels:
  - conda-forge
dependencies:
  - nodejs ==24.16.0
