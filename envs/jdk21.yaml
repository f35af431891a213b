channels:
  - conda-forge
dependencies:
  - openjdk ==21.0.10
