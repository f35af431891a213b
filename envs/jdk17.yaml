channels:
  - conda-forge
dependencies:
  - openjdk ==17.0.18
