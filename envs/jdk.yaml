channels:
  - conda-forge
dependencies:
  - openjdk ==25.0.2
  - maven ==3.9.16
